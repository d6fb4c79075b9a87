package io.saltload.build.rows;

import io.saltload.internal.layout.Column;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Result;

/** What a record says about its row, apart from what name=value folders add. */
public final class RowValues {
  private final RowRules rules;

  /** The cells that it puts or clears, and the bytes of the former. */
  private final Set<Column> cells = new HashSet<>();

  private final NavigableMap<Column, byte[]> bytes = new TreeMap<>();

  private RowValues(RowRules rules) {
    this.rules = rules;
  }

  public RowValues(byte[] row, RowRules rules) {
    this(rules);
    for (RowBytes.Cells cell = new RowBytes.Cells(row, rules.dictionary); cell.next(); ) {
      cells.add(cell.column());
      if (!cell.isCleared) {
        bytes.put(
            cell.column(),
            Arrays.copyOfRange(row, cell.valueOffset, cell.valueOffset + cell.valueLength));
      }
    }
  }

  /** Returns what a stored row has in the same cells. */
  public RowValues in(Result row) {
    RowValues stored = new RowValues(rules);
    for (Column cell : cells) {
      stored.cells.add(cell);
      stored.bytes.compute(
          cell, (unused, none) -> row.getValue(cell.familyBytes(), cell.qualifierBytes()));
    }
    return stored;
  }

  /** Returns whether the two differ in a cell that both put or clear. */
  public boolean contradicts(RowValues other) {
    Map<Column, byte[]> own = textsIn(other.cells);
    Map<Column, byte[]> others = other.textsIn(cells);
    return own.size() != others.size()
        || own.entrySet().stream()
            .anyMatch(text -> !Arrays.equals(text.getValue(), others.get(text.getKey())));
  }

  SortedMap<Column, byte[]> textsWithFolders() {
    return rules.cells.decode(bytes);
  }

  NavigableMap<Column, byte[]> texts() {
    return textsIn(cells);
  }

  private NavigableMap<Column, byte[]> textsIn(Set<Column> some) {
    NavigableMap<Column, byte[]> picked = new TreeMap<>(bytes);
    picked.keySet().retainAll(some);
    NavigableMap<Column, byte[]> texts = new TreeMap<>(rules.cells.decode(picked));
    rules.folderColumns.forEach(texts::remove);
    return texts;
  }
}
