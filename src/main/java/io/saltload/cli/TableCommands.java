package io.saltload.cli;

import io.saltload.cli.report.HistoryResults;
import io.saltload.cli.report.HtmlReport;
import io.saltload.cli.report.JsonResults;
import io.saltload.cli.report.TextResults;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.write.TableOptions;
import io.saltload.write.backfill.Backfill;
import io.saltload.write.backfill.BackfillResult;
import io.saltload.write.backfill.Windows;
import io.saltload.write.load.Creation;
import io.saltload.write.load.Load;
import io.saltload.write.load.LoadResult;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.upkeep.TableStatus;
import io.saltload.write.upkeep.Verification;
import java.util.List;
import java.util.Objects;

/** The commands that fill, check and describe tables. */
final class TableCommands {
  private static final int DEFAULT_PARALLEL = 2;
  private static final int MOST_PARALLEL = 64;
  private static final int SHOWN_WRITES = 20;

  private TableCommands() {}

  static Invocation<Cluster> load(Arguments args) {
    // Refuses bad options before anything connects.
    OptionReader.load(args);
    ReportFile report = new ReportFile(args);
    return (cluster, progress) ->
        load(cluster, OptionReader.loadOn(cluster, args).get(), report, progress);
  }

  static Reply load(Cluster cluster, LoadOptions options, ReportFile report, Progress progress) {
    LoadResult result = Load.run(cluster, options, progress);
    report.write(() -> HtmlReport.of(result), progress);
    return new Reply(JsonResults.load(result), TextResults.load(result), result.failure);
  }

  static Invocation<Cluster> importTsv(Arguments args) {
    LoadOptions options = ImportTsvReader.read(args);
    return (cluster, progress) -> {
      LoadResult result = Load.run(cluster, options, progress);
      return new Reply(JsonResults.load(result), TextResults.load(result), result.failure);
    };
  }

  static Invocation<Cluster> backfill(Arguments args) {
    args.require(Flag.FROM, Flag.TO);
    List<TimeWindow> windows =
        Windows.cut(OptionReader.load(args).rows.window, args.text(Flag.EVERY, "1d"), args.zone);
    int parallel =
        Objects.requireNonNullElse(args.number(Flag.PARALLEL, 1, MOST_PARALLEL), DEFAULT_PARALLEL);
    ReportFile report = new ReportFile(args);
    return (cluster, progress) -> {
      BackfillResult result =
          Backfill.run(cluster, OptionReader.loadOn(cluster, args), windows, parallel, progress);
      report.write(() -> HtmlReport.of(result), progress);
      return new Reply(JsonResults.backfill(result), TextResults.backfill(result), result.failure);
    };
  }

  static Invocation<Cluster> verify(Arguments args) {
    TableOptions table = OptionReader.table(args);
    ReportFile report = new ReportFile(args);
    return (cluster, progress) -> {
      Verification result =
          Verification.run(
              cluster, table, args.text(Flag.LOAD_ID), args.text(Flag.WORK_DIR), progress);
      report.write(() -> HtmlReport.of(result), progress);
      return new Reply(JsonResults.verify(result), TextResults.verify(result), result.failure);
    };
  }

  static Invocation<Cluster> create(Arguments args) {
    TableOptions table = OptionReader.table(args);
    return (cluster, progress) -> {
      Creation result = Creation.run(cluster, table, args.has(Flag.DRY_RUN), progress);
      return new Reply(JsonResults.create(result), TextResults.create(result), null);
    };
  }

  static Invocation<Cluster> status(Arguments args) {
    int shown =
        Objects.requireNonNullElse(args.number(Flag.LIMIT, 1, Integer.MAX_VALUE), SHOWN_WRITES);
    args.refuseTogether(Flag.LOAD_ID, Flag.INPUT);
    TableOptions table = OptionReader.table(args);
    return (cluster, progress) -> {
      TableStatus status =
          new TableStatus(
              cluster, table.name, shown, args.text(Flag.LOAD_ID), args.all(Flag.INPUT));
      return new Reply(HistoryResults.json(status), HistoryResults.text(status), null);
    };
  }
}
