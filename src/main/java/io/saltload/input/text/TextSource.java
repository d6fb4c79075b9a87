package io.saltload.input.text;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Input;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.RejectLines;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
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
  public final boolean isSplittable(SourceOpener opener, Input input) {
    return opener.isSplittable((SourceFile) input);
  }

  @Override
  public final SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return new TextSliceReader(opener, this, slice);
  }

  /** Keeps records as they were written, under their file's own head. */
  @Override
  public final RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    return underHead(opener, input, head, folder);
  }

  static RejectFile underHead(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    SourceFile file = (SourceFile) input;
    OutputStream out = opener.inSourceEncoding(folder.create(opener.plainName(file)));
    try (InputStream source = opener.open(file, 0)) {
      IOUtils.copyLarge(source, out, 0, head.bytes);
    }
    return new RejectLines(out, opener.options.skipFooter);
  }
}
