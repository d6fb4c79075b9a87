package io.saltload.proof.receipt;

import io.saltload.ledger.legacy.OldFiles;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The checksums of a file of rows. No byte is used before its frame has been checked.
 *
 * <pre>
 * file:  format (1 byte), frames
 * frame: length (4 bytes), that many bytes of rows, a CRC-32C (4 bytes)
 * </pre>
 *
 * The CRC covers the write's timestamp (8 bytes), the file's part (4 bytes) and the rows, so that
 * no file passes for another.
 */
final class Frames {
  private static final int FORMAT = 3;
  private static final int MOST_BYTES = 64 << 10;

  private Frames() {}

  /** Frames all that is written, for which it wants large pieces. */
  static OutputStream into(OutputStream file, long timestamp, int part) throws IOException {
    DataOutputStream out = new DataOutputStream(file);
    out.write(FORMAT);
    return new FilterOutputStream(file) {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int at = offset; at < offset + length; at += MOST_BYTES) {
          int size = Math.min(MOST_BYTES, offset + length - at);
          out.write(Bytes.toBytes(size));
          out.write(bytes, at, size);
          out.write(Bytes.toBytes(checksum(timestamp, part, ByteBuffer.wrap(bytes, at, size))));
        }
      }
    };
  }

  /** Opens the rows of one part. */
  static DataInputStream open(Configuration conf, RowFiles files, int part) throws IOException {
    Path file = files.fileOf(part);
    FileSystem fs = file.getFileSystem(conf);
    DataInputStream in = new DataInputStream(new BufferedInputStream(fs.open(file)));
    try {
      int format = in.read();
      if (format == FORMAT && files.isFramed) {
        return new DataInputStream(new Checked(in, files, part));
      }
      if (format == OldFiles.FORMAT
          && (files.holdsValues ? OldFiles.endsInItsChecksum(fs, file) : !files.isFramed)) {
        return in;
      }
      throw DamageException.damaged(file);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static int checksum(long timestamp, int part, ByteBuffer rows) {
    CRC32C crc = new CRC32C();
    crc.update(Bytes.add(Bytes.toBytes(timestamp), Bytes.toBytes(part)));
    crc.update(rows);
    return (int) crc.getValue();
  }

  /** The rows themselves say where they end, so running out of frames is damage. */
  private static final class Checked extends InputStream {
    private final DataInputStream in;
    private final RowFiles files;
    private final int part;
    private ByteBuffer frame = ByteBuffer.allocate(0);

    Checked(DataInputStream in, RowFiles files, int part) {
      this.in = in;
      this.files = files;
      this.part = part;
    }

    private ByteBuffer frame() throws IOException {
      if (!frame.hasRemaining()) {
        int length = in.readInt();
        if (length <= 0 || length > MOST_BYTES) {
          throw DamageException.damaged(files.fileOf(part));
        }
        frame = ByteBuffer.allocate(length);
        in.readFully(frame.array());
        if (in.readInt() != checksum(files.timestamp, part, frame.duplicate())) {
          throw DamageException.damaged(files.fileOf(part));
        }
      }
      return frame;
    }

    @Override
    public int read() throws IOException {
      return Byte.toUnsignedInt(frame().get());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int size = length == 0 ? 0 : Math.min(length, frame().remaining());
      frame.get(bytes, offset, size);
      return size;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
