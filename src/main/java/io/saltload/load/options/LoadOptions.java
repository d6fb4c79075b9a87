package io.saltload.load.options;

import io.saltload.load.Advice;
import io.saltload.mapping.Counts;
import io.saltload.mapping.RowOptions;
import io.saltload.proof.Proof;
import io.saltload.source.InputOptions;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that the user said about one load. */
public final class LoadOptions {
  /** How the build's output reaches the table. */
  public enum Mode {
    BULK,
    PUT
  }

  public final TableOptions table;
  public final InputOptions input = new InputOptions();
  public final RowOptions rows = new RowOptions();
  public List<String> inputs = List.of();
  public RejectBudget budget = RejectBudget.NONE;
  public Mode mode = Mode.BULK;
  public Proof.Kind proof = Proof.Kind.FULL;
  public boolean replace;
  public boolean dryRun;
  public boolean allowEmpty;

  /** Like allowEmpty, but never lets --replace empty a window that got no record. */
  public boolean allowMissing;

  /** Whether the files belong to other windows too, and so need not have a record for this one. */
  public boolean sharesFiles;

  public volatile boolean force;
  public @Nullable String loadId;
  public @Nullable String workDir;

  public LoadOptions(TableOptions table) {
    this.table = table;
  }

  public boolean mayFindNothing() {
    return allowEmpty || allowMissing;
  }

  /** Returns whether a delivery with no record at all makes the window empty. */
  public boolean mayEmptyWindow() {
    return replace && allowEmpty;
  }

  /** Refuses a build that has no row, unless that is allowed for. */
  public void requireRows(Counts counts) {
    if (counts.loaded == 0 && !mayFindNothing() && !(sharesFiles && counts.otherWindows > 0)) {
      throw Advice.nothingThere("No record lies in the window " + rows.window, this);
    }
  }

  /** Returns whether a build with these counts must leave its window as it is. */
  public boolean leavesWindow(Counts counts) {
    return replace
        && counts.loaded == 0
        && !allowEmpty
        && !(sharesFiles && counts.otherWindows > 0);
  }

  public Set<String> families() {
    return rows.picks.isEmpty()
        ? Set.of(rows.family)
        : rows.picks.stream().map(pick -> pick.column.family()).collect(Collectors.toSet());
  }
}
