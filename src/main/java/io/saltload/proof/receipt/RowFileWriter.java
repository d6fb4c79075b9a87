package io.saltload.proof.receipt;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;

/** Writes one file of rows, in key order and in {@link Frames}. */
abstract class RowFileWriter implements Closeable {
  private static final int BUFFER_BYTES = 60 << 10;

  final DataOutputBuffer out = new DataOutputBuffer();
  private final OutputStream file;
  private byte[] lastKey = {};

  RowFileWriter(OutputStream file, long timestamp, int part) throws IOException {
    this.file = Frames.into(file, timestamp, part);
  }

  final void endRow() throws IOException {
    if (out.getLength() >= BUFFER_BYTES) {
      out.writeTo(file);
      out.reset();
    }
  }

  /** Writes how many bytes a key shares with the last, and then the rest of it. */
  final void writeKey(byte[] key) throws IOException {
    int differing = Arrays.mismatch(lastKey, key);
    int shared = differing < 0 ? key.length : differing;
    WritableUtils.writeVInt(out, shared);
    writeBytes(key, shared, key.length - shared);
    lastKey = key;
  }

  final void writeBytes(byte[] bytes, int offset, int length) throws IOException {
    WritableUtils.writeVInt(out, length);
    out.write(bytes, offset, length);
  }

  @Override
  public final void close() throws IOException {
    try (file) {
      WritableUtils.writeVInt(out, RowCursor.END);
      out.writeTo(file);
    }
  }
}
