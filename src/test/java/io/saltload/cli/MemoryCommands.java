package io.saltload.cli;

import io.saltload.SaltloadException;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.job.Progress;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import io.saltload.testing.memory.MemoryFrame;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs the commands that write, or look after writes, on a cluster in memory. */
public final class MemoryCommands {
  private MemoryCommands() {}

  /** Returns the JSON result as its output, and the text for a person as its errors. */
  public static Run run(MemoryCluster cluster, String line, Object... values) {
    return run(cluster, Progress.SILENT, Run.words(line, values));
  }

  public static Run run(MemoryCluster cluster, Progress progress, List<String> words) {
    return run(
        cluster,
        progress,
        () ->
            Cli.prepareForAnyCluster(
                new Arguments(
                    Command.named(words.get(0)).orElseThrow(),
                    words.subList(1, words.size()),
                    cluster.conf())));
  }

  /** Writes a DataFrame, with options of the form {@code NAME=VALUE}. */
  public static Run write(
      MemoryCluster cluster,
      Progress progress,
      MemoryFrame frame,
      FrameLoad.Mode mode,
      String options) {
    Map<String, String> given = new LinkedHashMap<>();
    Run.words(options).forEach(word -> given.put(word.split("=", 2)[0], word.split("=", 2)[1]));
    FrameLoad load = new FrameLoad(new FrameOptions(given, cluster.conf()), mode, frame);
    MemoryFrame outer = cluster.frame;
    cluster.frame = frame;
    try {
      return run(cluster, progress, () -> load.prepare(load.arguments()));
    } finally {
      cluster.frame = outer;
    }
  }

  private static Run run(
      MemoryCluster cluster, Progress progress, Supplier<Invocation<Cluster>> command) {
    Reply reply;
    try {
      reply = command.get().run(cluster, progress);
    } catch (IOException | RuntimeException e) {
      reply = Reply.of(Failures.explain(e));
    }
    if (reply.failure != null && reply.failure.kind() == SaltloadException.Kind.BUG) {
      throw reply.failure;
    }
    return new Run(
        reply.failure == null ? 0 : reply.failure.kind().exitCode(),
        reply.json.toString(),
        reply.text);
  }
}
