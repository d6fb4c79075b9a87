package io.saltload.write;

import io.saltload.job.Progress;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Announces and times an operation's steps, and keeps its warnings. */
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

  public void warn(String message) {
    if (warnings.add(message)) {
      progress.warn(message);
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  Map<String, Double> seconds() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(seconds));
  }
}
