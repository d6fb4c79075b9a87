package io.saltload.build;

import static java.util.Objects.requireNonNull;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.layout.Column;
import io.saltload.job.hfile.RowCells;
import io.saltload.proof.receipt.Digests;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row's cells as the writers take them, with the hashes that a proof will find again. Reusable;
 * not thread-safe.
 */
final class UnpackedRow {
  final RowCells cells = new RowCells();
  int count;
  long digest;

  /** By cell. */
  FamilyFiles[] files = {};

  long[] columnHashes = {};
  long[] valueHashes = {};

  /** The hashes of the columns that the record clears. */
  long[] cleared = {};

  int clearedCount;

  /**
   * By cell: the column's index in the dictionary, or -1. Most rows have those of the one before.
   */
  private int[] indexes = {};

  private final List<Column> dictionary;
  private final Map<String, FamilyFiles> families;
  private final Known[] known;

  UnpackedRow(List<Column> dictionary, Map<String, FamilyFiles> families) {
    this.dictionary = dictionary;
    this.families = families;
    known = dictionary.stream().map(Known::new).toArray(Known[]::new);
  }

  void fill(byte[] row) {
    cells.key = RowBytes.key(row);
    cells.values = row;
    long keyHash = Digests.of(cells.key, 0, cells.key.length);
    long sum = 0;
    int at = 0;
    clearedCount = 0;
    for (RowBytes.Cells cell = new RowBytes.Cells(row, dictionary); cell.next(); ) {
      if (cell.isCleared) {
        clear(cell);
        continue;
      }
      if (at == count || cell.index != indexes[at] || cell.index < 0) {
        name(at, cell);
      }
      cells.offsets[at] = cell.valueOffset;
      cells.lengths[at] = cell.valueLength;
      valueHashes[at] = Digests.of(row, cell.valueOffset, cell.valueLength);
      sum += Digests.cell(keyHash, columnHashes[at], valueHashes[at]);
      at++;
    }
    count = at;
    digest = sum;
  }

  private void clear(RowBytes.Cells cell) {
    if (clearedCount == cleared.length) {
      cleared = Arrays.copyOf(cleared, 2 * clearedCount + 1);
    }
    cleared[clearedCount++] =
        cell.index >= 0 ? known[cell.index].hash : Digests.column(cell.column());
  }

  private void name(int at, RowBytes.Cells cell) {
    if (at == indexes.length) {
      cells.reserve(at + 1);
      indexes = Arrays.copyOf(indexes, cells.offsets.length);
      files = Arrays.copyOf(files, indexes.length);
      columnHashes = Arrays.copyOf(columnHashes, indexes.length);
      valueHashes = Arrays.copyOf(valueHashes, indexes.length);
    }
    Known column = cell.index >= 0 ? known[cell.index] : new Known(cell.column());
    count = Math.max(count, at + 1);
    indexes[at] = cell.index;
    cells.qualifiers[at] = column.qualifier;
    columnHashes[at] = column.hash;
    files[at] = requireNonNull(column.files);
  }

  private final class Known {
    final byte[] qualifier;
    final long hash;
    final @Nullable FamilyFiles files;

    Known(Column column) {
      qualifier = column.qualifierBytes();
      hash = Digests.column(column);
      files = families.get(column.family());
    }
  }
}
