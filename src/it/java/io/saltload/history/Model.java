package io.saltload.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a table should hold: its writes, applied in the order in which they were planned. */
final class Model {
  /** Stands for a cell that is not there. */
  private static final String NONE = "(none)";

  /** One write. A cell is named {@code ROW COLUMN}. */
  static final class Write {
    final Map<String, String> cells;
    final Predicate<String> deletes;

    /** Its cells as the table stores them. */
    private Map<String, String> stored = Map.of();

    Write(Map<String, String> cells, Predicate<String> deletes) {
      this.cells = cells;
      this.deletes = deletes;
    }

    private boolean deletesAny() {
      return IntStream.range(0, 2 * Datum.SLOTS)
          .anyMatch(i -> deletes.test(new Datum(i / 2, i % 2 == 0 ? "a" : "b", "", "").key()));
    }
  }

  private final List<Write> writes = new ArrayList<>();
  private final Set<Write> unfinished = new HashSet<>();
  private final Set<Write> undoing = new HashSet<>();

  void plan(Write write, boolean packed) {
    write.stored = packed ? pack(write.cells) : write.cells;
    writes.add(write);
    unfinished.add(write);
  }

  private static Map<String, String> pack(Map<String, String> cells) {
    Map<String, StringJoiner> rows = new TreeMap<>();
    new TreeMap<>(cells)
        .forEach(
            (cell, value) -> {
              String[] rowAndName = cell.split(" d:", 2);
              rows.computeIfAbsent(
                      rowAndName[0] + " d:_", unused -> new StringJoiner(",", "{", "}"))
                  .add('"' + rowAndName[1] + "\":\"" + value + '"');
            });
    return rows.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, row -> row.getValue().toString()));
  }

  void finish(Write write) {
    if (!undoing.contains(write)) {
      unfinished.remove(write);
    }
  }

  void beginUndo(Write write) {
    undoing.add(write);
    unfinished.add(write);
  }

  /** From now on, the write never happened. */
  void forget(Write write) {
    writes.remove(write);
    unfinished.remove(write);
  }

  boolean has(Write write) {
    return writes.contains(write);
  }

  /** Returns whether two writes could stand in the way of each other's undo. */
  static boolean mayClash(Write one, Write other) {
    return !Collections.disjoint(one.stored.keySet(), other.stored.keySet())
        || one.deletesAny()
        || other.deletesAny();
  }

  /**
   * Checks every cell. With no write unfinished, each has exactly one right value. Otherwise the
   * unfinished ones, apart from those just called verified, may have taken effect or not.
   */
  void check(Map<String, Map<String, String>> table, Set<Write> calledVerified) {
    Map<String, String> actual = new TreeMap<>();
    table.forEach(
        (row, cells) -> cells.forEach((column, value) -> actual.put(row + " " + column, value)));
    Set<String> cells = new TreeSet<>(actual.keySet());
    writes.forEach(write -> cells.addAll(write.stored.keySet()));
    for (String cell : cells) {
      assertThat(actual.getOrDefault(cell, NONE))
          .as("the cell %s", cell)
          .isIn(allowed(cell, calledVerified));
    }
  }

  private Set<String> allowed(String cell, Set<Write> calledVerified) {
    Set<String> allowed = new TreeSet<>(Set.of(NONE));
    // An unfinished write may commit after a later deletion, and has yet to take that back.
    Set<String> mayReturn = new HashSet<>();
    for (Write write : writes) {
      String value = write.stored.get(cell);
      if (value == null && !write.deletes.test(cell)) {
        continue;
      }
      if (undoing.contains(write)) {
        mayReturn.addAll(allowed);
      }
      if (!unfinished.contains(write) || calledVerified.contains(write)) {
        allowed.removeIf(older -> value != null || !mayReturn.contains(older));
      } else if (value != null) {
        mayReturn.add(value);
      }
      allowed.add(value == null ? NONE : value);
    }
    return allowed;
  }
}
