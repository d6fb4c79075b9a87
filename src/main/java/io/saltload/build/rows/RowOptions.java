package io.saltload.build.rows;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.InputOptions;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** Whether identical records in one file are separate rows. */
  public enum Duplicates {
    KEEP,
    DROP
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

  /** What --types says, by qualifier. */
  public final transient Map<String, ValueType> statedTypes =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public boolean skipEmptyCells;
  public OnConflict onConflict = OnConflict.FAIL;
  public @Nullable Duplicates duplicates;
  public TimeWindow window = TimeWindow.ALL;

  /** For a replace of some ids only: their values, one id after another. */
  public List<String> idValues = List.of();

  /** The same by conditions, as {@code COLUMN=VALUE}. */
  public List<String> where = List.of();

  /** The part of the window to take from each file that others share, by its URI. */
  public SortedMap<String, TimeWindow> parts = new TreeMap<>();

  /** For a window of a backfill: the whole range, whose other records other windows load. */
  public @Nullable TimeWindow range;

  /**
   * Where a backfill's pattern picks the files: the times to take from those that others share, by
   * URI. Any other is taken whole. The load's id goes by the window and the parts.
   */
  public @Nullable Map<String, TimeWindow> reach;

  /** For a window of a backfill: the inputs that no earlier window reads, by URI. Null for all. */
  public @Nullable Set<String> firstReaderOf;

  /** Returns the times to take from an input. */
  public TimeWindow windowOf(String uri) {
    return reach != null
        ? reach.getOrDefault(uri, TimeWindow.ALL)
        : parts.getOrDefault(uri, window);
  }

  /** Returns the qualifiers that an input column is stored under. */
  public List<String> qualifiersOf(String name) {
    return picks.isEmpty()
        ? List.of(name)
        : picks.stream()
            .filter(pick -> pick.name.equalsIgnoreCase(name))
            .map(pick -> pick.column.qualifier())
            .collect(toList());
  }

  /** Returns what is stated, or else what suits the input: a log may well have one line twice. */
  public Duplicates duplicatesFor(InputOptions input) {
    return duplicates != null ? duplicates : usualDuplicates(input);
  }

  public static Duplicates usualDuplicates(InputOptions input) {
    return input.linePattern != null ? Duplicates.KEEP : Duplicates.DROP;
  }
}
