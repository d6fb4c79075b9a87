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
 * Rows with the same columns as the writers take them, with the hashes that a proof will find
 * again. A row is first unpacked behind the others, and then kept or replaced. Reusable.
 */
final class RowBatch {
  private static final int MOST_ROWS = 256;
  private static final int ENOUGH_CELLS = 2048;
  private static final int ENOUGH_BYTES = 256 << 10;

  final RowCells cells = new RowCells();

  /** By column. */
  FamilyFiles[] files = {};

  long[] columnHashes = {};

  /** By row. */
  final long[] digests = new long[MOST_ROWS];

  /** By cell, as much of it as a receipt keeps. */
  int[] valueHashes = {};

  /** Of the unpacked row: the hash of its record, and of each column that this clears. */
  long hash;

  long[] cleared = {};
  int clearedCount;

  private final List<Column> dictionary;
  private final Map<String, FamilyFiles> families;
  private final Known[] known;
  private Known[] columns = {};
  private byte @Nullable [] unpacked;
  private int bytes;

  RowBatch(List<Column> dictionary, Map<String, FamilyFiles> families) {
    this.dictionary = dictionary;
    this.families = families;
    known = new Known[dictionary.size()];
    Arrays.setAll(known, index -> new Known(index, dictionary.get(index)));
    cells.keys = new byte[MOST_ROWS][];
    cells.values = new byte[MOST_ROWS][];
  }

  /** Returns false if there is no room for the row, or it has other columns. */
  @SuppressWarnings("ReferenceEquality") // A row never changes.
  boolean unpack(byte[] row) {
    if (row == unpacked) {
      return true;
    }
    unpacked = null;
    int at = cells.rows * cells.columns;
    if (cells.rows == MOST_ROWS || at >= ENOUGH_CELLS || bytes >= ENOUGH_BYTES) {
      return false;
    }
    long keyHash = Digests.of(row, RowBytes.KEY_OFFSET, RowBytes.keyLength(row));
    long digest = 0;
    int column = 0;
    cells.columns = cells.rows == 0 ? 0 : cells.columns;
    hash = 0;
    clearedCount = 0;
    for (RowBytes.Cells cell = new RowBytes.Cells(row, dictionary); cell.next(); ) {
      if (cell.isCleared) {
        noteCleared(keyHash, columnOf(cell));
        continue;
      }
      if (cells.rows == 0) {
        add(columnOf(cell));
      } else if (column == cells.columns || !columns[column].isOf(cell)) {
        return false;
      }
      long valueHash = Digests.of(row, cell.valueOffset, cell.valueLength);
      digest += Digests.seededCell(keyHash, columns[column++].seed, valueHash);
      cells.offsets[at] = cell.valueOffset;
      cells.lengths[at] = cell.valueLength;
      valueHashes[at++] = (int) valueHash;
    }
    digests[cells.rows] = digest;
    hash += digest;
    unpacked = column == cells.columns ? row : null;
    return unpacked != null;
  }

  private void noteCleared(long keyHash, Known column) {
    if (clearedCount == cleared.length) {
      cleared = Arrays.copyOf(cleared, 2 * clearedCount + 1);
    }
    cleared[clearedCount++] = column.hash;
    hash += Digests.seededCell(keyHash, column.seed, RowBytes.NO_VALUE);
  }

  /** Keeps the row that was unpacked last. */
  void keep() {
    byte[] row = requireNonNull(unpacked);
    unpacked = null;
    bytes += row.length;
    cells.keys[cells.rows] = RowBytes.key(row);
    cells.values[cells.rows++] = row;
  }

  /** Forgets its rows. The next one brings the columns. */
  void clear() {
    Arrays.fill(cells.values, 0, cells.rows, null);
    cells.rows = 0;
    bytes = 0;
    unpacked = null;
  }

  private void add(Known column) {
    int at = cells.columns++;
    if (at == columns.length) {
      int room = 2 * at + 1;
      columns = Arrays.copyOf(columns, room);
      files = Arrays.copyOf(files, room);
      columnHashes = Arrays.copyOf(columnHashes, room);
      cells.qualifiers = Arrays.copyOf(cells.qualifiers, room);
      cells.offsets = Arrays.copyOf(cells.offsets, ENOUGH_CELLS + room);
      cells.lengths = Arrays.copyOf(cells.lengths, ENOUGH_CELLS + room);
      valueHashes = Arrays.copyOf(valueHashes, ENOUGH_CELLS + room);
    }
    columns[at] = column;
    files[at] = requireNonNull(column.files);
    columnHashes[at] = column.hash;
    cells.qualifiers[at] = column.qualifier;
  }

  private Known columnOf(RowBytes.Cells cell) {
    return cell.index >= 0 ? known[cell.index] : new Known(cell.index, cell.column());
  }

  private final class Known {
    final int index;
    final Column column;
    final byte[] qualifier;
    final long hash;
    final long seed;
    final @Nullable FamilyFiles files;

    Known(int index, Column column) {
      this.index = index;
      this.column = column;
      qualifier = column.qualifierBytes();
      hash = Digests.column(column);
      seed = Digests.seedOf(hash);
      files = families.get(column.family());
    }

    boolean isOf(RowBytes.Cells cell) {
      return cell.index == index && (index >= 0 || cell.column().equals(column));
    }
  }
}
