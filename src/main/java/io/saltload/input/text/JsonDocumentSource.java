package io.saltload.input.text;

import io.saltload.input.FileHead;
import io.saltload.input.FileSlice;
import io.saltload.input.RecordSource;
import io.saltload.input.RejectFile;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceFile;
import io.saltload.input.SourceOpener;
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
  public boolean isSplittable(SourceOpener opener, SourceFile file) {
    return false;
  }

  @Override
  public SliceReader open(SourceOpener opener, FileSlice slice) throws IOException {
    return new JsonDocumentReader(opener, slice);
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, SourceFile file, FileHead head, RejectFile.Folder folder)
      throws IOException {
    return TextSource.underHead(opener, file, head, folder);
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
