package io.saltload.input.text;

import io.saltload.input.record.BadRecordException;
import io.saltload.internal.Printable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/** Decodes framed records strictly, so that a wrong encoding never reaches a cell. */
final class RecordDecoder {
  private final CharsetDecoder decoder;
  private CharBuffer chars = CharBuffer.allocate(1024);

  RecordDecoder(Charset charset) {
    decoder = charset.newDecoder();
  }

  /** Returns the text, in a buffer that the next call overwrites. */
  CharBuffer decode(ByteBuffer bytes) throws BadRecordException {
    if (chars.capacity() < bytes.remaining()) {
      chars = CharBuffer.allocate(bytes.remaining());
    }
    if (decoder.reset().decode(bytes, chars.clear(), true).isError()) {
      String before = chars.flip().position(Math.max(0, chars.limit() - 20)).toString();
      throw new BadRecordException(
          BadRecordException.Reason.ENCODING,
          String.format(
              "the byte 0x%02X after %s is not %s; name the file's encoding with --encoding, such"
                  + " as windows-1252 or UTF-16",
              bytes.get(), Printable.quote(before), decoder.charset()));
    }
    return chars.flip();
  }
}
