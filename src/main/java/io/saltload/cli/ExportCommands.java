package io.saltload.cli;

import io.saltload.cli.report.ExportResults;
import io.saltload.export.Export;
import io.saltload.export.ExportOptions;
import io.saltload.export.PeriodCount;
import io.saltload.input.time.Periods;
import io.saltload.internal.client.SaltedRows;
import io.saltload.job.Cluster;
import io.saltload.job.HBaseCluster;
import io.saltload.write.UpkeepOptions;

/** The commands that read a table with a job. */
final class ExportCommands {
  private ExportCommands() {}

  static Invocation<HBaseCluster> export(Arguments args) {
    ExportOptions options = new ExportOptions(OptionReader.table(args));
    args.require(Flag.OUT);
    options.out = args.text(Flag.OUT, "");
    options.format =
        args.choice(Flag.FORMAT, ExportOptions.FileFormat.class)
            .orElse(ExportOptions.FileFormat.PARQUET);
    options.allColumns = args.names(Flag.COLUMNS).isEmpty();
    Integer limit = args.number(Flag.LIMIT, 1, Integer.MAX_VALUE);
    QueryReader reader = new QueryReader(args, options.table);
    return (cluster, progress) -> {
      try (SaltedRows table = reader.open(cluster)) {
        options.query = limit == null ? reader.withIds(table) : reader.withIds(table).limit(limit);
      }
      Export result = Export.run(cluster, options, progress);
      return new Reply(ExportResults.json(result), ExportResults.text(result), result.failure);
    };
  }

  static Invocation<Cluster> count(Arguments args) {
    UpkeepOptions options = OptionReader.chosenRows(args);
    Periods periods = new Periods(args.text(Flag.EVERY, "1d"), args.zone, options.window);
    if (args.has(Flag.FROM) && args.has(Flag.TO)) {
      // Refuses too many periods before any job runs.
      periods.cut(options.window);
    }
    return (cluster, progress) -> {
      PeriodCount result = PeriodCount.run(cluster, options, periods, progress);
      return new Reply(
          ExportResults.json(result), ExportResults.text(result, args.zone), result.failure);
    };
  }
}
