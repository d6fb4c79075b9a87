package io.saltload.source.text;

import io.saltload.internal.Printable;
import io.saltload.source.BadRecordException;
import io.saltload.source.Fields;
import io.saltload.source.FileSlice;
import io.saltload.source.SliceReader;
import io.saltload.source.SourceOpener;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the records of one slice, passing over blank lines and rows of only delimiters. */
final class TextSliceReader implements SliceReader {
  private static final int BUFFER_BYTES = 128 << 10;

  private final FileSlice slice;
  private final RecordFramer framer;
  private final RecordDecoder decoder;
  private final FieldParser parser;
  private final Fields fields;
  private boolean started;
  private long firstOffset;
  private long linesBefore;
  private int linesInRecord;
  private @Nullable BadRecordException reject;

  TextSliceReader(SourceOpener opener, TextSource source, FileSlice slice) throws IOException {
    this.slice = slice;
    // One byte early, to see whether a line starts exactly at the slice's start.
    long offset = slice.first ? slice.start : slice.start - 1;
    int bufferBytes =
        (int) Math.min(BUFFER_BYTES, 4096 + Math.min(slice.end - offset, slice.file.length));
    framer = new RecordFramer(opener.open(slice.file, offset), offset, bufferBytes);
    source.prepare(framer, opener.streamCharset());
    decoder = new RecordDecoder(opener.streamCharset());
    parser = source.parser();
    fields = new Fields(opener.options.nullText);
  }

  @Override
  public boolean next() throws IOException {
    while (nextFrame()) {
      try {
        reject = null;
        if (!framer.isBlank() && parse()) {
          return true;
        }
      } catch (BadRecordException e) {
        reject = e;
        return true;
      }
    }
    return false;
  }

  private boolean nextFrame() throws IOException {
    if (!started) {
      started = true;
      if (!slice.first) {
        framer.frameLine();
        framer.advance();
      }
      firstOffset = framer.offset();
    }
    framer.advance();
    linesBefore += linesInRecord;
    linesInRecord = 0;
    if (framer.offset() >= slice.end || !framer.frame()) {
      return false;
    }
    linesInRecord = framer.lines();
    return true;
  }

  private boolean parse() throws BadRecordException {
    CharBuffer text = decoder.decode(framer.bytes());
    if (framer.hasTextAfterQuote()) {
      throw new BadRecordException(
          BadRecordException.Reason.QUOTING,
          "text follows a closing quote in "
              + Printable.quote(text.toString())
              + "; double the quotes inside a quoted value, or pass --quotes off if quotes are"
              + " plain text in this file");
    }
    return parser.parse(text, fields);
  }

  @Override
  public Fields fields() throws BadRecordException {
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
  public FileSlice slice() {
    return slice;
  }

  @Override
  public void close() throws IOException {
    framer.close();
  }
}
