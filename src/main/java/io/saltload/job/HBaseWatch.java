package io.saltload.job;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Connection;

/**
 * Ends a command when HBase has stopped. Left alone, each of the client's calls retries for
 * minutes, and some ignore an interrupt. So the command runs on a thread that can be left behind.
 *
 * <p>It is given up once no region server has answered for twice the time allowed for connecting.
 * Time that a build works without HBase does not count.
 */
public final class HBaseWatch implements AutoCloseable {
  /** Polls are counted instead of time, so that a pause of this JVM is not held against HBase. */
  private static final int MOST_SILENT_POLLS = 20;

  private static final Duration TIME_TO_KILL_JOBS = Duration.ofSeconds(3);

  /** A command's work. */
  public interface Work<T> {
    T run(Progress progress) throws IOException;
  }

  private final ServerProbe probe;
  private final Duration betweenPolls;

  public HBaseWatch(Configuration conf, Connection connection) {
    probe = new ServerProbe(connection);
    betweenPolls =
        Duration.ofSeconds(
                2L * conf.getInt(HBaseCluster.PATIENCE_KEY, HBaseCluster.DEFAULT_PATIENCE_SECONDS))
            .dividedBy(MOST_SILENT_POLLS);
  }

  /** Returns what the work returns, or throws what it throws, unless HBase stops first. */
  public <T> T run(Work<T> work, Progress progress, boolean buildsReadHBase) throws IOException {
    WatchedProgress watched = new WatchedProgress(progress, buildsReadHBase);
    FutureTask<T> result = new FutureTask<>(() -> work.run(watched));
    Thread worker = Futures.daemons("saltload-command").newThread(result);
    worker.start();
    try {
      if (!endsBeforeHBase(worker, watched)) {
        watched.abandon();
        worker.interrupt();
        worker.join(TIME_TO_KILL_JOBS.toMillis());
        throw stopped();
      }
    } catch (InterruptedException e) {
      watched.abandon();
      worker.interrupt();
      throw Futures.interrupted(e);
    }
    try {
      return Futures.get(result);
    } catch (IOException | RuntimeException e) {
      Optional<SaltloadException> outage = outageBehind(Failures.explain(e));
      if (outage.isPresent()) {
        throw outage.get();
      }
      throw e;
    }
  }

  private boolean endsBeforeHBase(Thread worker, WatchedProgress watched)
      throws InterruptedException {
    for (int silentPolls = 0; silentPolls < MOST_SILENT_POLLS; ) {
      worker.join(betweenPolls.toMillis());
      if (!worker.isAlive()) {
        return true;
      }
      boolean answered = probe.poll();
      boolean building = watched.pollBuilding();
      silentPolls = answered || building ? 0 : silentPolls + 1;
    }
    return false;
  }

  /**
   * Returns the failure to report instead of this one, if HBase has stopped. A client with few
   * retries gives up first, and blames whatever it was doing.
   */
  public Optional<SaltloadException> outageBehind(SaltloadException failure) throws IOException {
    try {
      return failure.kind() != SaltloadException.Kind.CLUSTER
              || probe.answersWithin(betweenPolls.multipliedBy(MOST_SILENT_POLLS / 5))
          ? Optional.empty()
          : Optional.of(stopped());
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  private static SaltloadException stopped() {
    return new SaltloadException(
        SaltloadException.Kind.CLUSTER,
        "HBase has stopped, or cannot be reached: no region server answers. Once it is back, the"
            + " same command resumes");
  }

  @Override
  public void close() {
    probe.close();
  }
}
