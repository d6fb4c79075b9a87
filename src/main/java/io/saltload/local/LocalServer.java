package io.saltload.local;

import io.saltload.internal.Futures;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** The commands local start and local stop, and the process between them. */
final class LocalServer {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private LocalServer() {}

  static void start(Home home) throws IOException {
    FileChannel lock = home.lockUnlessServed();
    if (lock != null) {
      lock.close();
      File log = new File(home.folder, "server.out");
      List<String> command = new ArrayList<>(List.of("nohup"));
      command.addAll(Launcher.javaCommand(List.of(), Launcher.class, "local", "serve"));
      Process server =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log).start();
      Instant deadline = Instant.now().plus(PATIENCE);
      for (boolean alive = true; home.server().isEmpty(); alive = server.isAlive()) {
        if (!alive || Instant.now().isAfter(deadline)) {
          server.destroyForcibly();
          throw new IOException(
              "The embedded HBase did not start; see " + log + " and saltload.log beside it");
        }
        Futures.sleep(50);
      }
    }
    System.out.println(
        "The embedded HBase is running in "
            + home.folder
            + " (process "
            + home.server().orElseThrow().pid()
            + "); ./run.sh local stop ends it");
  }

  static void serve(Home home) throws IOException {
    try (FileChannel lock = home.lockUnlessServed()) {
      if (lock == null) {
        return;
      }
      File temp = home.newTemp();
      try (EmbeddedHBase hbase = new EmbeddedHBase(home, temp)) {
        hbase.share(home);
        while (home.pidFile().exists() && hbase.isUp()) {
          Futures.sleep(100);
        }
      } finally {
        Files.deleteIfExists(home.pidFile().toPath());
        FileUtils.deleteQuietly(temp);
      }
    }
  }

  static void stop(Home home) throws IOException {
    boolean running = false;
    if (home.pidFile().exists()) {
      // The lock, not the number in the file, says whether a server lives: numbers are reused.
      try (FileChannel lock = home.lockUnlessServed()) {
        running = lock == null;
      }
    }
    if (running) {
      Files.deleteIfExists(home.pidFile().toPath());
      home.awaitFree();
    }
    System.out.println(
        running
            ? "The embedded HBase has stopped; its data stays in " + home.folder
            : "The embedded HBase is not running");
  }
}
