package io.saltload.input.text;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;

/** Records in a file of text, perhaps compressed. */
interface TextSource extends RecordSource {
  @Override
  default boolean isSplittable(SourceOpener opener, Input input) {
    return opener.isSplittable((SourceFile) input);
  }

  /** Keeps records as they were written, under their file's own head. */
  @Override
  default RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    SourceFile file = (SourceFile) input;
    OutputStream out = opener.inSourceEncoding(folder.create(opener.plainName(file)));
    try (InputStream source = opener.open(file, 0)) {
      IOUtils.copyLarge(source, out, 0, head.bytes);
    }
    return new RejectFile(out, opener.options.skipFooter);
  }
}
