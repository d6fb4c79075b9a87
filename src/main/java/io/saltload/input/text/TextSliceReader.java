package io.saltload.input.text;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.Backslashes;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Reads the records of one slice, passing over blank lines and rows of only delimiters. */
final class TextSliceReader extends SliceReader {
  private static final int BUFFER_BYTES = 128 << 10;

  private final RecordFramer framer;
  private final RecordDecoder decoder;
  private final FieldParser parser;
  private final Fields fields;
  private final InputOptions options;
  private final Charset charset;
  private boolean started;
  private boolean isComment;
  private boolean isParsed;

  /** What looking ahead met, which must not pass for the end of the file. */
  private @Nullable IOException failure;

  private boolean afterBackslash;
  private long records;
  private long firstOffset;
  private long linesBefore;
  private int linesInRecord;
  private @Nullable BadRecordException reject;

  TextSliceReader(SourceOpener opener, InputSlice slice, Dialect dialect, FieldParser parser)
      throws IOException {
    super(opener, slice);
    // One byte early, to see whether a line starts exactly at the slice's start.
    long offset = slice.first ? slice.start : slice.start - 1;
    int bufferBytes =
        (int) Math.min(BUFFER_BYTES, 4096 + Math.min(slice.end - offset, slice.file().length));
    framer =
        new RecordFramer(WithoutFooter.open(opener, slice.file(), offset), offset, bufferBytes);
    this.parser = parser;
    options = opener.options;
    charset = opener.streamCharset();
    framer.use(dialect, charset);
    decoder = new RecordDecoder(charset);
    fields = new Fields(opener.options.nullText);
  }

  @Override
  public boolean next() throws IOException {
    while (nextFrame()) {
      try {
        reject = null;
        if (isComment) {
          parser.passOver(text());
        } else if (isParsed || (!framer.isBlank() && parse())) {
          records++;
          return true;
        }
      } catch (BadRecordException e) {
        reject = e;
        records++;
        return true;
      }
    }
    return false;
  }

  private boolean nextFrame() throws IOException {
    if (failure != null) {
      throw failure;
    }
    if (!started) {
      started = true;
      if (!slice().first) {
        framer.frameLine();
        framer.advance();
      }
      firstOffset = framer.offset();
    }
    afterBackslash = linesInRecord > 0 && framer.endsInBackslash();
    framer.advance();
    linesBefore += linesInRecord;
    linesInRecord = 0;
    if (framer.offset() >= slice().end) {
      return false;
    }
    isComment = framer.isComment(options, charset);
    isParsed = !isComment && parser.parseQuickly(framer, fields);
    if (!(isComment ? framer.frameLine() : (isParsed || framer.frame()))) {
      return false;
    }
    linesInRecord = framer.lines();
    return true;
  }

  private boolean parse() throws BadRecordException, DamagedFileException {

    fields.clear();
    CharBuffer text = decoder.decode(framer.bytes());
    if (framer.endsInNul()) {
      throw new BadRecordException(
          BadRecordException.Reason.ENCODING,
          "the record "
              + Printable.quote(text.toString())
              + " ends in NUL bytes, as a crash leaves them; mend it");
    }
    if (framer.hasTextAfterQuote()) {
      throw new BadRecordException(
          BadRecordException.Reason.QUOTING,
          "text follows a closing quote in "
              + Printable.quote(text.toString())
              + "; double the quotes inside a quoted value, or pass --quotes off if quotes are"
              + " plain text in this file");
    }
    boolean holdsRecord = parser.parse(text, framer.lines(), fields);
    if (framer.endsOpen()) {
      fields.leaveLastOpen();
    }
    return holdsRecord;
  }

  @Override
  protected Fields ownFields() throws BadRecordException {
    if (reject != null) {
      throw reject;
    }
    return fields;
  }

  @Override
  public byte[] raw() {
    ByteBuffer bytes = framer.bytes();
    byte[] raw = new byte[bytes.remaining()];
    bytes.get(raw);
    return raw;
  }

  @Override
  public long linesBefore() {
    return linesBefore;
  }

  @Override
  public int linesInRecord() {
    return linesInRecord;
  }

  @Override
  public long firstOffset() {
    return firstOffset;
  }

  @Override
  public long offset() {
    return framer.offset();
  }

  @Override
  public void close() throws IOException {
    framer.close();
  }

  @Override
  public String hint() {
    return parser.hint(
        text(),
        fields,
        afterBackslash
            ? FieldParser.Position.AFTER_BACKSLASH
            : slice().first && records == 1
                ? FieldParser.Position.FIRST
                : isNearEnd() ? FieldParser.Position.NEAR_END : FieldParser.Position.MIDDLE);
  }

  private boolean isNearEnd() {
    try {
      return framer.isNearEnd();
    } catch (IOException e) {
      failure = e;
      return false;
    }
  }

  @Override
  public Backslashes backslashes() {
    return framer.hasBackslash() ? parser.backslashesIn(text(), fields) : Backslashes.NONE;
  }

  private String text() {
    return charset.decode(framer.bytes()).toString();
  }
}
