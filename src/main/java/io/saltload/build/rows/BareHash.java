package io.saltload.build.rows;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TextValues;
import io.saltload.proof.receipt.Digests;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Takes what name=value folders add to a record out of its hash. */
public final class BareHash {
  private final RowRules rules;

  /** Their places in the dictionary. */
  private final BitSet indexes = new BitSet();

  /** Each dictionary column's part in a hash. */
  private final long[] seeds;

  /** The other columns of the last packed row, and their encoder. */
  private @Nullable List<Column> others;

  private CellFormat.@Nullable Encoder packer;

  public BareHash(RowRules rules) {
    this.rules = rules;
    seeds = rules.dictionary.stream().mapToLong(Digests::column).map(Digests::seedOf).toArray();
    for (int i = 0; i < rules.dictionary.size(); i++) {
      indexes.set(i, rules.folderColumns.contains(rules.dictionary.get(i)));
    }
  }

  /** Returns the hash that a row's record would have outside any such folder. */
  public long of(byte[] row, long hash) {
    if (rules.folderColumns.isEmpty()) {
      return hash;
    }
    long keyHash = Digests.of(row, RowBytes.KEY_OFFSET, RowBytes.keyLength(row));
    return rules.cells.namesCellsForColumns()
        ? hash - termsIn(row, keyHash)
        : hashRepacked(row, keyHash);
  }

  private long termsIn(byte[] row, long keyHash) {
    long sum = 0;
    for (RowBytes.Cells cell = new RowBytes.Cells(row, rules.dictionary); cell.next(); ) {
      if (cell.index >= 0 && indexes.get(cell.index)) {
        long value =
            cell.isCleared
                ? RowBytes.NO_VALUE
                : Digests.of(row, cell.valueOffset, cell.valueLength);
        sum += Digests.seededCell(keyHash, seeds[cell.index], value);
      }
    }
    return sum;
  }

  private long hashRepacked(byte[] row, long keyHash) {
    SortedMap<Column, byte[]> values = new RowValues(row, rules).texts();
    List<Column> columns = List.copyOf(values.keySet());
    if (!columns.equals(others)) {
      others = columns;
      packer = rules.cells.encoderFor(columns);
    }
    CellFormat.Encoder encoder = requireNonNull(packer);
    long[] sum = {0};
    encoder.encode(
        new TextValues(values.values()),
        (cell, bytes, offset, length) ->
            sum[0] +=
                Digests.cell(
                    keyHash,
                    Digests.column(encoder.cells().get(cell)),
                    Digests.of(bytes, offset, length)));
    return sum[0];
  }
}
