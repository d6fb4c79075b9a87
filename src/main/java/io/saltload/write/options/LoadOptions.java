package io.saltload.write.options;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.rows.Counts;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.record.InputOptions;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.proof.Proof;
import io.saltload.write.Advice;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.TableName;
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

  /** The table that is read instead of any input. */
  public @Nullable TableName sourceTable;

  public Allowance budget = new Allowance("--max-rejects", "0");
  public Safeguards safeguards = new Safeguards(true, null);
  public boolean onlyNew;
  public @Nullable Duration minAge;
  public boolean strictColumns;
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
    return allowEmpty || allowMissing || picksFiles();
  }

  /** Returns whether some of the input's files may be passed over. */
  public boolean picksFiles() {
    return onlyNew || minAge != null;
  }

  /** Returns where the load deletes older cells, if it is a correction. */
  public @Nullable RowScope removes(TableLayout layout) {
    if (!rows.idValues.isEmpty() && layout.keys().idColumns().isEmpty()) {
      throw badOptions(
          "Table %s has no id columns, so --replace cannot keep to --id-value; correct a window of"
              + " time instead",
          table.name);
    }
    return replace
        ? new RowScope(rows.window, IdValues.asIds(rows.idValues, layout, table.name))
        : null;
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
