package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.cli.report.JsonResults;
import io.saltload.input.frame.Frame;
import io.saltload.input.record.Dst;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.job.Runner;
import io.saltload.write.load.plan.LoadOptions;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The load command for a DataFrame, inside a program that is not Saltload's to end or print for.
 */
public final class FrameLoad {
  private static final int NAME_DIGITS = 16;

  /** What becomes of a table that exists, by Spark's names. */
  public enum Mode {
    APPEND,
    OVERWRITE,
    ERROR_IF_EXISTS,
    IGNORE
  }

  private final FrameOptions options;
  private final Mode mode;
  private final Frame frame;

  public FrameLoad(FrameOptions options, Mode mode, Frame frame) {
    this.options = options;
    this.mode = mode;
    this.frame = frame;
  }

  /** Hands over the line that --json would print, and then throws the failure, if there was one. */
  public void run(Runner runner, Progress progress, Consumer<String> result) {
    Optional<MetricsFile> metrics = Optional.empty();
    Reply reply;
    try {
      Arguments args = arguments();
      metrics = MetricsFile.of(args);
      Invocation<Cluster> load = prepare(args);
      try (HBaseCluster cluster = HBaseCluster.connect(args.conf, runner)) {
        reply = Cli.runWatched(load, cluster, args, progress);
      }
    } catch (Throwable e) {
      reply = Reply.of(Failures.explain(e));
    }
    if (metrics.isPresent()) {
      metrics.get().write(reply, progress);
    }
    result.accept(JsonResults.line(reply.json));
    if (reply.failure != null) {
      throw reply.failure;
    }
  }

  Arguments arguments() {
    return options.ofWrite(mode == Mode.OVERWRITE);
  }

  Invocation<Cluster> prepare(Arguments args) {
    requireSafeMode(args);
    LoadOptions load = OptionReader.loadOfAnyInput(args);
    if (load.input.dst == Dst.IN_ORDER) {
      throw badOptions(
          "A DataFrame has no order that --dst in-order could go by; make the times timestamps, or"
              + " pass --dst earlier or later");
    }
    load.frame = frame;
    // Without a name, nothing says that two DataFrames are one and the same.
    load.loadId =
        load.loadId != null
            ? load.loadId
            : DigestUtils.sha256Hex(UUID.randomUUID().toString()).substring(0, NAME_DIGITS);
    ReportFile report = new ReportFile(args);
    return (cluster, progress) -> {
      if (mode == Mode.ERROR_IF_EXISTS && cluster.table(load.table.name).find().isPresent()) {
        throw badOptions(
            "Table %s exists; write with the mode append to add to it, or to resume a load",
            load.table.name);
      }
      return TableCommands.load(cluster, load, report, progress);
    };
  }

  private void requireSafeMode(Arguments args) {
    if (mode == Mode.IGNORE) {
      throw badOptions(
          "The mode ignore would take the table that a killed write left for a whole one; use"
              + " append with a --load-id, which writes only once");
    }
    if (mode == Mode.OVERWRITE
        && !(args.has(Flag.FROM) && args.has(Flag.TO) && args.has(Flag.REPLACE))) {
      throw badOptions(
          "The mode overwrite is --replace, and needs --from and --to, the window whose older rows"
              + " may be deleted; no row was changed. To add rows, use the mode append");
    }
  }
}
