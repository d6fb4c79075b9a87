package io.saltload.build.changes;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.layout.Column;
import io.saltload.proof.receipt.Digests;
import java.util.List;

/**
 * Hashes a row's key and cells, the same in every build. Without nulls, that is its term in a
 * load's digest.
 */
public final class RecordHasher {
  private static final long NO_VALUE = -1;

  private final List<Column> dictionary;
  private final long[] columns;

  public RecordHasher(List<Column> dictionary) {
    this.dictionary = dictionary;
    columns = dictionary.stream().mapToLong(Digests::column).toArray();
  }

  public long of(byte[] row) {
    long key = Digests.of(row, RowBytes.KEY_OFFSET, RowBytes.keyLength(row));
    long sum = 0;
    for (RowBytes.Cells cell = new RowBytes.Cells(row, dictionary); cell.next(); ) {
      sum +=
          Digests.cell(
              key,
              cell.index >= 0 ? columns[cell.index] : Digests.column(cell.column()),
              cell.isCleared ? NO_VALUE : Digests.of(row, cell.valueOffset, cell.valueLength));
    }
    return sum;
  }
}
