package io.saltload.input.text;

import io.saltload.input.FileHead;
import io.saltload.input.FileSlice;
import io.saltload.input.InputOptions;
import io.saltload.input.RecordSource;
import io.saltload.input.RejectFile;
import io.saltload.input.RejectLines;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceFile;
import io.saltload.input.SourceOpener;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import org.apache.commons.io.IOUtils;

/** Records that are lines of text, perhaps compressed. */
abstract class TextSource implements RecordSource {

  /** Tells a framer where this kind's records end. */
  abstract void prepare(RecordFramer framer, Charset charset);

  abstract FieldParser parser(InputOptions options);

  @Override
  public final boolean isSplittable(SourceOpener opener, SourceFile file) {
    return opener.isSplittable(file);
  }

  @Override
  public final SliceReader open(SourceOpener opener, FileSlice slice) throws IOException {
    return new TextSliceReader(opener, this, slice);
  }

  /** Keeps records as they were written, under their file's own head. */
  @Override
  public final RejectFile keepRejects(
      SourceOpener opener, SourceFile file, FileHead head, RejectFile.Folder folder)
      throws IOException {
    return underHead(opener, file, head, folder);
  }

  static RejectFile underHead(
      SourceOpener opener, SourceFile file, FileHead head, RejectFile.Folder folder)
      throws IOException {
    OutputStream out = opener.inSourceEncoding(folder.create(opener.plainName(file)));
    try (InputStream source = opener.open(file, 0)) {
      IOUtils.copyLarge(source, out, 0, head.bytes);
    }
    return new RejectLines(out, opener.options.skipFooter);
  }
}
