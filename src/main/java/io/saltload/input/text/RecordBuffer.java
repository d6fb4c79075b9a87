package io.saltload.input.text;

import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The bytes of a stream from the current record on. Positions count from that record's start. */
class RecordBuffer implements Closeable {
  private final InputStream in;
  byte[] buffer;
  int start;
  int filled;
  private boolean ended;

  /** The stream offset of {@code buffer[0]}. */
  private long bufferOffset;

  RecordBuffer(InputStream in, long offset, int bufferBytes) {
    this.in = in;
    bufferOffset = offset;
    buffer = new byte[bufferBytes];
  }

  /** Returns the byte at a position, or -1 past the end of input. */
  final int byteAt(int at) throws IOException {
    while (start + at >= filled) {
      if (!fill()) {
        return -1;
      }
    }
    return buffer[start + at] & 0xFF;
  }

  final boolean matches(int at, byte[] expected) throws IOException {
    for (int i = 0; i < expected.length; i++) {
      if (byteAt(at + i) != (expected[i] & 0xFF)) {
        return false;
      }
    }
    return true;
  }

  final byte[] peek(int most) throws IOException {
    byteAt(most);
    return Arrays.copyOfRange(buffer, start, Math.min(filled, start + most));
  }

  final boolean fill() throws IOException {
    if (ended) {
      return false;
    }
    if (filled == buffer.length) {
      // The slack past the limit is for the line break and look-ahead.
      byte[] target =
          start > 0 ? buffer : new byte[Math.min(2 * buffer.length, Limits.RECORD_BYTES + 4096)];
      System.arraycopy(buffer, start, target, 0, filled - start);
      buffer = target;
      bufferOffset += start;
      filled -= start;
      start = 0;
    }
    if (filled == buffer.length) {
      throw new DamagedFileException("the record is over the limit of 8 MiB");
    }
    int count = in.read(buffer, filled, buffer.length - filled);
    ended = count < 0;
    filled += Math.max(count, 0);
    return !ended;
  }

  /** Moves past these bytes if they come next. */
  final boolean skip(byte[] prefix) throws IOException {
    boolean found = matches(0, prefix);
    start += found ? prefix.length : 0;
    return found;
  }

  /** Returns the stream offset at which the current record starts. */
  final long offset() {
    return bufferOffset + start;
  }

  @Override
  public final void close() throws IOException {
    in.close();
  }
}
