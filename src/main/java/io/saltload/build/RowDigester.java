package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.Column;
import io.saltload.proof.receipt.Digests;
import java.util.Arrays;
import java.util.List;

/** Hashes rows as a proof will hash the cells that it reads back. Reusable; not thread-safe. */
final class RowDigester {
  /** Of the last row: its cells, the hash of each one's column, and of its value. */
  int cells;

  long[] columnHashes = new long[16];
  long[] valueHashes = new long[16];

  private final List<Column> dictionary;
  private final long[] dictionaryHashes;

  RowDigester(RowRules rules) {
    dictionary = rules.dictionary;
    dictionaryHashes = dictionary.stream().mapToLong(Digests::column).toArray();
  }

  long digest(byte[] row) {
    long keyHash = Digests.of(row, RowBytes.KEY_OFFSET, RowBytes.keyLength(row));
    long digest = 0;
    cells = 0;
    for (RowBytes.Cells cell = new RowBytes.Cells(row, dictionary); cell.next(); cells++) {
      if (cells == columnHashes.length) {
        columnHashes = Arrays.copyOf(columnHashes, 2 * cells);
        valueHashes = Arrays.copyOf(valueHashes, 2 * cells);
      }
      long column = cell.index >= 0 ? dictionaryHashes[cell.index] : Digests.column(cell.column());
      long value = Digests.of(row, cell.valueOffset, cell.valueLength);
      digest += Digests.cell(keyHash, column, value);
      columnHashes[cells] = column;
      valueHashes[cells] = value;
    }
    return digest;
  }
}
