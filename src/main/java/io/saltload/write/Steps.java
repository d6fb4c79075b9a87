package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.job.Failures;
import io.saltload.job.Progress;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Announces and times a command's steps, and keeps its warnings and its failure. */
public final class Steps {
  public interface Step<T> {
    T run() throws IOException;
  }

  public interface Action {
    void run() throws IOException;
  }

  public final Progress progress;
  private final Map<String, Double> seconds = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable SaltloadException failure;

  public Steps(Progress progress) {
    this.progress = progress;
  }

  public <T> T call(String name, Step<T> step) throws IOException {
    progress.started(name);
    long start = System.nanoTime();
    T value;
    try {
      value = step.run();
    } finally {
      seconds.merge(
          name,
          Math.round((System.nanoTime() - start) / 1e6) / 1e3,
          (a, b) -> Math.round(1e3 * (a + b)) / 1e3);
    }
    progress.finished(name);
    return value;
  }

  public void run(String name, Action action) throws IOException {
    call(
        name,
        () -> {
          action.run();
          return true;
        });
  }

  /**
   * Runs work to its status, or to its failure, which then goes in the result beside the figures so
   * far.
   */
  public Status attempt(Step<Status> work) {
    try {
      return work.run();
    } catch (Throwable e) {
      return fail(e);
    }
  }

  public Status fail(Throwable cause) {
    failure = Failures.explain(cause);
    return failure.kind() == SaltloadException.Kind.MISMATCH ? Status.MISMATCH : Status.FAILED;
  }

  public void warn(String message) {
    if (warnings.add(message)) {
      progress.warn(message);
    }
  }

  public @Nullable SaltloadException failure() {
    return failure;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  Map<String, Double> seconds() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(seconds));
  }
}
