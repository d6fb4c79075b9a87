package io.saltload.input.text;

import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One JSON array of objects, or objects that run over several lines. */
final class JsonDocumentSource implements RecordSource {
  @Override
  public Optional<List<String>> names() {
    return Optional.empty();
  }

  /** Nothing marks where an object begins. */
  @Override
  public boolean isSplittable(SourceOpener opener, Input input) {
    return false;
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return new JsonDocumentReader(opener, slice);
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    return TextSource.underHead(opener, input, head, folder);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonDocumentSource;
  }

  @Override
  public int hashCode() {
    return 2;
  }
}
