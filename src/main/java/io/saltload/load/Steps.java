package io.saltload.load;

import io.saltload.job.Progress;
import java.io.IOException;

/** Announces and times an operation's steps. */
final class Steps {
  interface Step<T> {
    T run() throws IOException;
  }

  interface Action {
    void run() throws IOException;
  }

  final Progress progress;
  private final Outcome outcome;

  Steps(Progress progress, Outcome outcome) {
    this.progress = progress;
    this.outcome = outcome;
  }

  <T> T call(String name, Step<T> step) throws IOException {
    progress.started(name);
    long start = System.nanoTime();
    T value;
    try {
      value = step.run();
    } finally {
      outcome.seconds.merge(
          name,
          Math.round((System.nanoTime() - start) / 1e6) / 1e3,
          (a, b) -> Math.round(1e3 * (a + b)) / 1e3);
    }
    progress.finished(name);
    return value;
  }

  void run(String name, Action action) throws IOException {
    call(
        name,
        () -> {
          action.run();
          return true;
        });
  }

  void warn(String message) {
    if (!outcome.warnings.contains(message)) {
      outcome.warnings.add(message);
      progress.warn(message);
    }
  }
}
