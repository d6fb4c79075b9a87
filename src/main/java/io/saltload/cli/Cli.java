package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.cli.report.JsonResults;
import io.saltload.internal.Printable;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.job.HBaseCluster;
import io.saltload.job.HBaseWatch;
import io.saltload.job.Progress;
import io.saltload.write.Privacy;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;

/** Runs one command line and prints its result. */
public final class Cli {
  private final Configuration conf;
  private final Platform platform;
  private final Writer out;
  private final PrintStream err;
  private final Progress progress;
  private boolean json;
  private Optional<MetricsFile> metrics = Optional.empty();

  public Cli(
      Configuration conf, Platform platform, Writer out, PrintStream err, Progress progress) {
    this.conf = conf;
    this.platform = platform;
    this.out = out;
    this.err = err;
    this.progress = progress;
  }

  /** Returns the failure, if there was one. It has been printed. */
  public Optional<SaltloadException> run(List<String> words) {
    json = words.contains(Flag.JSON.toString()) || words.contains(Flag.JSON + "=true");
    metrics = MetricsFile.among(words);
    Reply reply;
    try {
      reply = execute(words);
      Oozie.capture(reply.json);
    } catch (Throwable e) {
      if (isClosedPipe(e)) {
        return Optional.empty();
      }
      reply = Reply.of(Failures.explain(e));
    }
    if (metrics.isPresent()) {
      metrics.get().write(reply, progress);
    }
    progress.close();
    // From here on nothing may follow the result, on either stream.
    Logging.quiet();
    try {
      out.write(json ? "" : reply.text);
      out.flush();
      if (reply.failure != null) {
        if (reply.failure.kind() == SaltloadException.Kind.BUG) {
          err.print(Printable.tame(ExceptionUtils.getStackTrace(reply.failure), "\t\n"));
        }
        err.println("Error: " + Printable.tame(String.valueOf(reply.failure.getMessage())));
      }
      out.write(json ? JsonResults.line(reply.json) + "\n" : "");
      out.flush();
    } catch (IOException e) {
      if (reply.failure == null && !isClosedPipe(e)) {
        err.println("Error: Cannot print the result: " + e.getMessage());
        return Optional.of(Failures.explain(e));
      }
    }
    return Optional.ofNullable(reply.failure);
  }

  private static boolean isClosedPipe(Throwable e) {
    return ExceptionUtils.getRootCause(e) instanceof Stdout.Closed;
  }

  private Reply execute(List<String> allWords) throws IOException {
    List<String> words = GenericOptions.apply(allWords, conf);
    if (words.isEmpty()) {
      throw badOptions("No command was given; --help lists them");
    }
    if (List.of("--help", "-h", "help").contains(words.get(0))) {
      Optional<Command> topic = words.size() > 1 ? Command.named(words.get(1)) : Optional.empty();
      return help(
          topic.isPresent()
              ? Help.of(topic.get(), platform.program())
              : Help.overview(platform.program()) + platform.moreHelp());
    }
    Command command = Command.named(words.get(0)).orElseThrow(() -> unknownCommand(words.get(0)));
    if (words.contains("--help") || words.equals(List.of(command.word(), "-h"))) {
      return help(Help.of(command, platform.program()));
    }
    if (words.stream().anyMatch(word -> word.indexOf(0xFFFD) >= 0)) {
      throw badOptions(
          "An argument is not text in this locale; set LC_ALL=C.UTF-8, or put the option in a --job"
              + " file");
    }
    if (command.takes(Flag.WORK_DIR)) {
      Privacy.setUmask(conf);
    }
    Arguments args = new Arguments(command, words.subList(1, words.size()), conf);
    json = args.has(Flag.JSON);
    metrics = MetricsFile.of(args);
    if (args.has(Flag.VERBOSE)) {
      Logging.verbose();
    }
    Invocation<? super HBaseCluster> task = prepare(args);
    Login login = new Login(args);
    try (login) {
      platform.start(conf);
      try (HBaseCluster cluster = HBaseCluster.connect(conf)) {
        return runWatched(task, cluster, args, progress);
      }
    } finally {
      platform.stop();
    }
  }

  private static SaltloadException unknownCommand(String word) {
    String hint = Help.nearest(word, Arrays.stream(Command.values()).map(Command::word));
    return badOptions("There is no command %s; %s", Printable.quote(word), hint);
  }

  static Reply runWatched(
      Invocation<? super HBaseCluster> task,
      HBaseCluster cluster,
      Arguments args,
      Progress progress)
      throws IOException {
    boolean buildsReadHBase = args.command == Command.UNDO || args.has(Flag.SOURCE_TABLE);
    try (HBaseWatch watch = new HBaseWatch(cluster.conf(), cluster.connection)) {
      Reply reply = watch.run(watched -> task.run(cluster, watched), progress, buildsReadHBase);
      return reply.failure == null
          ? reply
          : watch.outageBehind(reply.failure).map(reply::failingWith).orElse(reply);
    }
  }

  private Reply help(String text) {
    metrics = Optional.empty();
    json = false;
    return new Reply(new JsonObject(), text, null);
  }

  private Invocation<? super HBaseCluster> prepare(Arguments args) {
    switch (args.command) {
      case LOCATE:
        return new ReadCommands(args, out).locate();
      case GET:
        return new ReadCommands(args, out).get();
      case SCAN:
        return new ReadCommands(args, out).scan();

      case EXPORT:
        return ExportCommands.export(args);
      default:
        return prepareForAnyCluster(args);
    }
  }

  /** Prepares a command that needs no connection of its own. */
  static Invocation<Cluster> prepareForAnyCluster(Arguments args) {
    switch (args.command) {
      case LOAD:
        return TableCommands.load(args);
      case IMPORTTSV:
        return TableCommands.importTsv(args);
      case BACKFILL:
        return TableCommands.backfill(args);
      case DELETE:
        return UpkeepCommands.delete(args);
      case UNDO:
        return UpkeepCommands.undo(args);
      case CLEAN:
        return UpkeepCommands.clean(args);
      case VERIFY:
        return TableCommands.verify(args);
      case STATUS:
        return TableCommands.status(args);
      case CREATE:
        return TableCommands.create(args);
      case COUNT:
        return ExportCommands.count(args);
      default:
        throw new AssertionError(args.command);
    }
  }
}
