package io.saltload.cli.report;

import io.saltload.internal.Printable;
import io.saltload.job.Progress;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows progress: a bar on a terminal, and elsewhere a plain line now and then. */
public final class ConsoleProgress implements Progress {
  private static final int WIDTH = 72;
  private static final int TICKS = 1000;
  private static final Duration QUIET_BEFORE_BAR = Duration.ofMillis(500);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

  private final PrintStream err;
  private final boolean terminal;
  private String step = "";
  private Instant started = Instant.EPOCH;
  private Instant lastLine = Instant.EPOCH;
  private boolean isLong;
  private @Nullable ProgressBar bar;

  public ConsoleProgress(PrintStream err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  @Override
  public void started(String name) {
    close();
    step = name;
    started = Instant.now();
    lastLine = started;
    isLong = false;
  }

  @Override
  public void advanced(double fraction) {
    isLong = true;
    Instant now = Instant.now();
    if (terminal && now.isAfter(started.plus(QUIET_BEFORE_BAR))) {
      if (bar == null) {
        bar =
            new ProgressBarBuilder()
                .setTaskName(step)
                .setInitialMax(TICKS)
                .setStyle(ProgressBarStyle.UNICODE_BLOCK)
                .setUpdateIntervalMillis(200)
                .continuousUpdate()
                .setUnit("%", TICKS / 100)
                .setConsumer(
                    new DelegatingProgressBarConsumer(line -> err.print("\r" + line), WIDTH))
                .build();
      }
      bar.stepTo((long) (fraction * TICKS));
    } else if (!terminal && now.isAfter(lastLine.plus(BETWEEN_LINES))) {
      lastLine = now;
      err.printf(Locale.ROOT, "%s: %.0f%%%n", step, 100 * fraction);
    }
  }

  @Override
  public void finished(String name) {
    close();
    if (isLong) {
      err.printf(
          Locale.ROOT,
          "%s: done in %.1f s%n",
          name,
          Duration.between(started, Instant.now()).toMillis() / 1e3);
    }
  }

  @Override
  public void note(String message) {
    err.println((bar == null ? "" : clearLine()) + Printable.tame(message));
  }

  @Override
  public void warn(String message) {
    note("Warning: " + message);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      bar = null;
      err.print(clearLine());
    }
  }

  private static String clearLine() {
    return "\r" + " ".repeat(WIDTH) + "\r";
  }
}
