package io.saltload.cli;

import io.saltload.SaltloadException;
import io.saltload.cli.report.JsonResults;
import io.saltload.job.Failures;
import io.saltload.job.Progress;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.util.List;

/** Runs the commands that write, or look after writes, on a cluster in memory. */
public final class MemoryCommands {
  private MemoryCommands() {}

  /** Returns the JSON result as its output, and the text for a person as its errors. */
  public static Run run(MemoryCluster cluster, String line, Object... values) {
    return run(cluster, Progress.SILENT, Run.words(line, values));
  }

  public static Run run(MemoryCluster cluster, Progress progress, List<String> words) {
    Reply reply;
    try {
      Command command = Command.named(words.get(0)).orElseThrow();
      reply =
          Cli.prepareForAnyCluster(
                  new Arguments(command, words.subList(1, words.size()), cluster.conf()))
              .run(cluster, progress);
    } catch (IOException | RuntimeException e) {
      SaltloadException failure = Failures.explain(e);
      reply = new Reply(JsonResults.failure(failure), "", failure);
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
