package io.saltload.proof.receipt;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads receipts as releases wrote them before they had checksums.
 *
 * <pre>
 * row: bytes shared with the key before, bytes that follow, those bytes,
 *      0 for the columns of the row before or else their number and 8-byte hashes,
 *      a 4-byte hash of each value
 * </pre>
 */
final class FirstFormatReceipts extends RowCursor {
  private byte[] values = {};

  FirstFormatReceipts(Configuration conf, RowFiles files, KeyRange range) {
    super(conf, files, range);
  }

  @Override
  void readRow(DataInputStream file, int shared) throws IOException {
    int rest = readNumber(file);
    if (shared < 0 || shared > key.length || rest < 0 || rest > KeyLayout.MAX_KEY_BYTES) {
      throw damaged();
    }
    key = Arrays.copyOf(key, shared + rest);
    file.readFully(key, shared, rest);
    int newColumns = readNumber(file);
    if (newColumns != 0) {
      readColumns(file, newColumns);
      values = new byte[newColumns * Integer.BYTES];
    }
    file.readFully(values);
  }

  @Override
  public boolean hasValue(int cell, long valueHash) {
    return Bytes.toInt(values, cell * Integer.BYTES) == (int) valueHash;
  }
}
