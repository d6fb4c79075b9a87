package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.cli.report.UpkeepResults;
import io.saltload.job.Cluster;
import io.saltload.write.Change;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.delete.Deletion;
import io.saltload.write.undo.Undo;
import io.saltload.write.upkeep.Cleaning;
import java.util.stream.Stream;

/** The commands that delete rows, take writes back and clean up. */
final class UpkeepCommands {
  private UpkeepCommands() {}

  private static UpkeepOptions options(Arguments args) {
    UpkeepOptions options = new UpkeepOptions(OptionReader.table(args));
    options.workDir = args.text(Flag.WORK_DIR);
    options.dryRun = args.has(Flag.DRY_RUN);
    options.olderThan = args.duration(Flag.OLDER_THAN);
    options.safeguards = OptionReader.safeguards(args);
    return options;
  }

  static Invocation<Cluster> delete(Arguments args) {
    UpkeepOptions options = options(args);
    if (Stream.of(Flag.FROM, Flag.TO, Flag.ID_VALUE, Flag.WHERE, Flag.OLDER_THAN)
        .noneMatch(args::has)) {
      throw badOptions(
          "delete needs --from, --to, --id-value, --where or --older-than, to say which rows go;"
              + " see --help");
    }
    args.refuseTogether(Flag.TO, Flag.OLDER_THAN);
    options.window = args.window();
    options.idValues = args.all(Flag.ID_VALUE);
    options.where = args.all(Flag.WHERE);

    return (cluster, progress) -> reply(Deletion.run(cluster, options, progress));
  }

  static Invocation<Cluster> undo(Arguments args) {
    UpkeepOptions options = options(args);
    args.require(Flag.LOAD_ID);
    options.loadId = args.text(Flag.LOAD_ID, "");
    return (cluster, progress) -> reply(Undo.run(cluster, options, progress));
  }

  private static Reply reply(Change change) {
    return new Reply(UpkeepResults.json(change), UpkeepResults.text(change), change.failure);
  }

  static Invocation<Cluster> clean(Arguments args) {
    UpkeepOptions options = options(args);
    args.require(Flag.OLDER_THAN);
    return (cluster, progress) -> {
      Cleaning result = Cleaning.run(cluster, options, progress);
      return new Reply(UpkeepResults.json(result), UpkeepResults.text(result), result.failure);
    };
  }
}
