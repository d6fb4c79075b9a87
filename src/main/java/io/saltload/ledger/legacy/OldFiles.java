package io.saltload.ledger.legacy;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Receipts and saved cells in format 1: rows that are not in frames. */
public final class OldFiles {
  public static final int FORMAT = 1;

  private OldFiles() {}

  /** Returns whether a file of saved cells ends in the CRC-32C of all before. Receipts had none. */
  public static boolean endsInItsChecksum(FileSystem fs, Path file) throws IOException {
    CRC32C checksum = new CRC32C();
    try (DataInputStream in =
        new DataInputStream(new CheckedInputStream(fs.open(file), checksum))) {
      // The default buffer is shared between threads, which would spoil the checksum.
      IOUtils.skipFully(
          in, Math.max(0, fs.getFileStatus(file).getLen() - Integer.BYTES), IOUtils::byteArray);
      return (int) checksum.getValue() == in.readInt();
    }
  }
}
