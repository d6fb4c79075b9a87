package io.saltload.build.rows;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.Column;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How the user said that records become rows. */
public final class RowOptions {
  /** What to do with records that share a key but not their cells. */
  public enum OnConflict {
    FAIL,
    FIRST,
    LAST
  }

  /** One entry of --columns: an input column, and where it is stored. */
  public static final class Pick {
    public final String name;
    public final Column column;

    public Pick(String name, Column column) {
      this.name = name;
      this.column = column;
    }
  }

  public String family = FamilySettings.DEFAULT;

  /** The columns to store; none stands for all. */
  public List<Pick> picks = List.of();

  public boolean skipEmptyCells;
  public OnConflict onConflict = OnConflict.FAIL;
  public TimeWindow window = TimeWindow.ALL;

  /** For a replace of some ids only: their values, one id after another. */
  public List<String> idValues = List.of();

  /** The part of the window to take from each file that others share, by its URI. */
  public SortedMap<String, TimeWindow> parts = new TreeMap<>();

  /** For a window of a backfill: the whole range, whose other records other windows load. */
  public @Nullable TimeWindow range;

  /** Returns the qualifiers that an input column is stored under. */
  public List<String> qualifiersOf(String name) {
    return picks.isEmpty()
        ? List.of(name)
        : picks.stream()
            .filter(pick -> pick.name.equalsIgnoreCase(name))
            .map(pick -> pick.column.qualifier())
            .collect(toList());
  }
}
