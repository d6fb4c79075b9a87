package io.saltload.job.hfile;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.jspecify.annotations.Nullable;

/**
 * Writes an HFile's blocks.
 *
 * <pre>
 * header: type (8 bytes), length of what follows it (4), of the data uncompressed (4),
 *         offset of the last block of this type or -1 (8), kind of checksum (1),
 *         bytes for each checksum (4), length of the header and the stored data (4)
 * then:   the stored data, and a CRC-32C for each 16 KiB of the header and that
 * </pre>
 */
final class Blocks implements Closeable {
  private static final int HEADER_BYTES = 33;
  private static final int CHECKED_BYTES = 16 << 10;
  private static final byte CRC32C_CODE = 2;

  /** Where the next block starts. */
  long offset;

  /** All blocks so far, with their headers. */
  long uncompressedBytes;

  private final OutputStream file;
  private final Compression.Algorithm compression;
  private final DataOutputBuffer stored = new DataOutputBuffer();
  private final @Nullable Compressor compressor;
  private final @Nullable CompressionOutputStream packer;
  private final Map<BlockType, Long> lastOffsets = new EnumMap<>(BlockType.class);
  private final CRC32C checksum = new CRC32C();

  Blocks(OutputStream file, Compression.Algorithm compression) throws IOException {
    this.file = file;
    this.compression = compression;
    compressor = compression.getCompressor();
    packer =
        compression == Compression.Algorithm.NONE
            ? null
            : compression.createPlainCompressionStream(stored, compressor);
  }

  int write(BlockType type, DataOutputBuffer data) throws IOException {
    return write(type, data.getData(), data.getLength());
  }

  /** Returns the bytes that the block takes in the file. */
  int write(BlockType type, byte[] data, int length) throws IOException {
    stored.reset();
    stored.write(new byte[HEADER_BYTES]);
    if (packer == null) {
      stored.write(data, 0, length);
    } else {
      packer.resetState();
      packer.write(data, 0, length);
      packer.flush();
      packer.finish();
    }
    int checked = stored.getLength();
    int size = checked + Integer.BYTES * ((checked + CHECKED_BYTES - 1) / CHECKED_BYTES);
    int magic = type.put(stored.getData(), 0);
    ByteBuffer.wrap(stored.getData(), magic, HEADER_BYTES - magic)
        .putInt(size - HEADER_BYTES)
        .putInt(length)
        .putLong(lastOffsets.getOrDefault(type, -1L))
        .put(CRC32C_CODE)
        .putInt(CHECKED_BYTES)
        .putInt(checked);
    for (int at = 0; at < checked; at += CHECKED_BYTES) {
      checksum.reset();
      checksum.update(stored.getData(), at, Math.min(CHECKED_BYTES, checked - at));
      stored.writeInt((int) checksum.getValue());
    }
    stored.writeTo(file);
    lastOffsets.put(type, offset);
    offset += size;
    uncompressedBytes += HEADER_BYTES + length;
    return size;
  }

  void writeTrailer(byte[] trailer) throws IOException {
    file.write(trailer);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      compression.returnCompressor(compressor);
    }
  }
}
