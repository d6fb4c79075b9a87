package io.saltload.job;

import io.saltload.internal.Futures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether any region server answers. That holds while a server dies, regions move or the
 * master fails over, and ends when HBase stops. Calls run in the background, as they may hang.
 */
final class ServerProbe implements AutoCloseable {
  private static final int ASKED_AT_ONCE = 3;
  private static final String MASTER = "master";

  private interface Call {
    void make(Admin admin) throws IOException;
  }

  private final Connection connection;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Futures.daemons("saltload-probe"));
  private final Set<String> awaited = ConcurrentHashMap.newKeySet();
  private final Semaphore answers = new Semaphore(0);
  private volatile List<ServerName> servers = List.of();

  ServerProbe(Connection connection) {
    this.connection = connection;
    listServers();
  }

  /** Returns whether a server has answered since the last poll, and asks again. */
  boolean poll() {
    boolean answered = answers.drainPermits() > 0;
    askSome();
    if (!answered) {
      listServers();
    }
    return answered;
  }

  /** Asks now, and waits for an answer. */
  boolean answersWithin(Duration limit) throws InterruptedException {
    answers.drainPermits();
    askSome();
    listServers();
    return answers.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void listServers() {
    send(
        MASTER,
        admin -> {
          servers = List.copyOf(admin.getRegionServers());
          askSome();
        });
  }

  private void askSome() {
    List<ServerName> shuffled = new ArrayList<>(servers);
    Collections.shuffle(shuffled);
    shuffled.stream().limit(ASKED_AT_ONCE).forEach(this::ask);
  }

  /** The call needs no right, master or region, and does not queue behind reads and bulk loads. */
  private void ask(ServerName server) {
    send(
        server.getServerName(),
        admin -> {
          admin.getRegionMetrics(server, TableName.META_TABLE_NAME);
          answers.release();
        });
  }

  private void send(String receiver, Call call) {
    if (!awaited.add(receiver)) {
      return;
    }
    threads.execute(
        () -> {
          try (Admin admin = connection.getAdmin()) {
            call.make(admin);
          } catch (AccessDeniedException alsoAnAnswer) {
            answers.release();
          } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(ServerProbe.class).debug("No answer from {}", receiver, e);
          } finally {
            awaited.remove(receiver);
          }
        });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
