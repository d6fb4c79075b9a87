package io.saltload.input.text;

import io.saltload.input.record.Input;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** JSON objects, each of which names its own values. Files share one of two instances. */
final class JsonSource implements TextSource {
  /** One object a line. */
  static final JsonSource LINES = new JsonSource(false);

  /** One array of objects, or objects that run over several lines. */
  static final JsonSource DOCUMENT = new JsonSource(true);

  private final boolean isDocument;

  private JsonSource(boolean isDocument) {
    this.isDocument = isDocument;
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.empty();
  }

  /** In a document, nothing marks where an object begins. */
  @Override
  public boolean isSplittable(SourceOpener opener, Input input) {
    return !isDocument && TextSource.super.isSplittable(opener, input);
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return isDocument
        ? new JsonDocumentReader(opener, slice)
        : new TextSliceReader(opener, slice, Dialect.LINES, new JsonLineParser());
  }
}
