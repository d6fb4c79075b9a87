package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.build.HFileWriter;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.frame.Frame;
import io.saltload.input.frame.ListedFrame;
import io.saltload.input.record.Allow;
import io.saltload.input.record.InputOptions;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.ledger.Counts;
import io.saltload.proof.Verdict;
import io.saltload.write.Allowance;
import io.saltload.write.IdValues;
import io.saltload.write.Safeguards;
import io.saltload.write.TableOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** Everything that the user said about one load. */
public final class LoadOptions {
  /** How the build's output reaches the table. */
  public enum Mode {
    BULK,
    PUT
  }

  /** What becomes of the rows of records that a file no longer has. */
  public enum OnChange {
    REPLACE,
    ADD
  }

  public final TableOptions table;
  public final InputOptions input = new InputOptions();
  public final RowOptions rows = new RowOptions();
  public List<String> inputs = List.of();

  /** For a backfill's date patterns: globs for the files of all times. */
  public @Nullable List<String> inputsAtAnyTime;

  /** The table that is read instead of any input. */
  public @Nullable TableName sourceTable;

  /** The DataFrame that is read instead of any input. */
  public @Nullable Frame frame;

  public Allowance budget = new Allowance("--max-rejects", "0");
  public Safeguards safeguards = Safeguards.DEFAULT;
  public boolean onlyNew;

  /** Null holds such a file. */
  public @Nullable OnChange onChange;

  /**
   * Whether its files come with a replace, and so load even where it cannot be told what is new in
   * them.
   */
  public boolean isCorrection;

  public @Nullable Duration minAge;
  public boolean strictColumns;

  /** Null leaves it to the table's families. */
  public @Nullable Mode mode;

  public Verdict.Method proof = Verdict.Method.FULL;
  public HFileWriter writer = HFileWriter.ROWS;
  public boolean replace;
  public boolean dryRun;
  public boolean allowEmpty;

  /** Like allowEmpty, but never lets --replace empty a window that got no record. */
  public boolean allowMissing;

  /** Whether the files belong to other windows too, and so need not have a record for this one. */
  public boolean sharesFiles;

  /** Where the HFiles are to stay, for a load that commits none. */
  public @Nullable String hfilesTo;

  public boolean force;
  public @Nullable String loadId;
  public @Nullable String workDir;

  public LoadOptions(TableOptions table) {
    this.table = table;
  }

  public boolean allows(Allow risk) {
    return safeguards.allows(risk);
  }

  /**
   * Returns whether its input is files, whose sizes and dates show a change. Of any other, only the
   * rows do.
   */
  public boolean readsFiles() {
    return sourceTable == null && frame == null;
  }

  /** Returns its input as a message names it. */
  public String shownInput() {
    return frame != null
        ? ListedFrame.NAME
        : sourceTable != null ? "table " + sourceTable : String.join(" ", inputs);
  }

  public boolean mayFindNothing() {
    return allowEmpty || allowMissing || picksFiles();
  }

  /** Returns whether some of the input's files may be passed over. */
  public boolean picksFiles() {
    return onlyNew || minAge != null;
  }

  /**
   * Returns what the runs of one feed have in common, whatever files they find and wherever their
   * windows end. Null without --only-new.
   */
  public @Nullable String feed() {
    return onlyNew
        ? DigestUtils.sha256Hex(
                Json.write(List.of(inputs, isCorrection ? rows.window : rows.window.from())))
            .substring(0, 16)
        : null;
  }

  /** Returns where the load clears older cells, if it is a replace. */
  public @Nullable RowScope clears(TableLayout layout) {
    if (replace) {
      layout.keys().requireSalted("--replace");
    }
    if (!rows.idValues.isEmpty() && layout.keys().idColumns().isEmpty()) {
      throw badOptions(
          "Table %s has no id columns, so --replace cannot keep to --id-value; replace a window of"
              + " time instead",
          table.name);
    }
    return replace
        ? new RowScope(rows.window, IdValues.asIds(rows.idValues, rows.where, layout, table.name))
        : null;
  }

  /** Returns whether a delivery with no record at all makes the window empty. */
  public boolean mayEmptyWindow() {
    return replace && allowEmpty;
  }

  /** Refuses a build that has no row, unless that is allowed for. */
  public void requireRows(Counts counts) {
    if (counts.loaded == 0 && !mayFindNothing() && !(sharesFiles && counts.otherWindows > 0)) {
      throw nothingThere("No record lies in the window " + rows.window);
    }
    if (mayEmptyWindow()
        && counts.loaded == 0
        && counts.otherWindows == 0
        && counts.outsideWindow > 0) {
      throw nothingThere(
          String.format(
              Locale.ROOT,
              "The input has %,d record(s), but none in the window %s, which only an input without"
                  + " records, or delete, may empty",
              counts.outsideWindow,
              rows.window));
    }
  }

  /** To a replace, the options that allow for nothing would mean: clear the window. */
  public SaltloadException nothingThere(String why) {
    return new SaltloadException(
        SaltloadException.Kind.NOTHING_THERE,
        replace
            ? "%s; no row in the window was changed. Check the options and the delivery"
            : "%s; check the options, or pass %s if that is fine",
        why,
        rows.range == null ? "--allow-empty" : "--allow-missing");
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
