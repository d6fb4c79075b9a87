package io.saltload.input.record;

import io.saltload.internal.key.TimeWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of the columns and times that an input offers a load takes. */
public final class ColumnChoice {
  public static final ColumnChoice ALL = new ColumnChoice(null, null, TimeWindow.ALL);

  /** The only columns that are read, for a source that can leave others out; null for all. */
  private final @Nullable List<String> needed;

  /** The only names whose folders are columns; null for all. */
  private final @Nullable List<String> folders;

  /** The only times that are read, for a source that can leave others out. */
  public final TimeWindow window;

  public ColumnChoice(
      @Nullable List<String> needed, @Nullable List<String> folders, TimeWindow window) {
    this.window = window;
    this.needed = needed;
    this.folders = folders;
  }

  public ColumnChoice needing(List<String> only) {
    return new ColumnChoice(only, folders, window);
  }

  /** Returns whether a column, or any that is nested in it, must be read. */
  public boolean needs(String column) {
    return needed == null
        || needed.stream()
            .anyMatch(
                name -> (name + ".").regionMatches(true, 0, column + ".", 0, column.length() + 1));
  }

  public boolean takesFolder(String name) {
    return folders == null || Names.find(folders, name) >= 0;
  }
}
