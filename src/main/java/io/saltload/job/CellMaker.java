package io.saltload.job;

import io.saltload.internal.layout.Column;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;

/** Makes the cells of one column for HBase's writer. */
public final class CellMaker {
  final byte[] family;
  final byte[] qualifier;
  final long timestamp;

  public CellMaker(Column column, long timestamp) {
    family = column.familyBytes();
    qualifier = column.qualifierBytes();
    this.timestamp = timestamp;
  }

  public Cell make(byte[] key, byte[] values, int offset, int length) {
    return LaidOutCell.of(key, this, values, offset, length);
  }

  /** Returns the most bytes that a Put's cell may have. A bulk load would slip past this limit. */
  public static int mostBytes(Configuration conf) {
    int limit =
        conf.getInt(
            ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY,
            ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT);
    return limit > 0 ? limit : Integer.MAX_VALUE;
  }
}
