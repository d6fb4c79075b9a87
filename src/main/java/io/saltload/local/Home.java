package io.saltload.local;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.Futures;
import io.saltload.job.Settings;
import io.saltload.write.WorkDir;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The folder that holds the embedded HBase's data, and says who is serving it. */
public final class Home {
  public final File folder;

  public Home(File folder) {
    this.folder = folder.getAbsoluteFile();
  }

  public static Home ofRunScript() {
    return new Home(
        new File(requireNonNull(System.getProperty("saltload.home"), "Start this through run.sh")));
  }

  /** Exists while a server is up for other commands to use. Removing it asks the server to stop. */
  File pidFile() {
    return new File(folder, "server.pid");
  }

  /** How to reach that server. Its folder also serves as an HBASE_CONF_DIR. */
  public File siteFile() {
    return new File(folder, "conf/hbase-site.xml");
  }

  Optional<ProcessHandle> server() throws IOException {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(pidFile().toPath()).strip()));
    } catch (NoSuchFileException | NumberFormatException notUp) {
      return Optional.empty();
    }
  }

  /**
   * Waits until a shared server is up, and returns null, or until this process alone may open the
   * data, and returns the lock. The system frees the lock however the process ends.
   */
  public @Nullable FileChannel lockUnlessServed() throws IOException {
    FileUtils.forceMkdir(folder);
    for (int tries = 0; ; tries++) {
      FileChannel lock = openLock();
      if (lock.tryLock() != null) {
        Files.deleteIfExists(pidFile().toPath());
        return lock;
      }
      lock.close();
      if (server().isPresent()) {
        return null;
      }
      if (tries == 10) {
        System.err.println(
            "Waiting for another command to finish with the embedded HBase; after local start,"
                + " commands share it");
      }
      Futures.sleep(100);
    }
  }

  void awaitFree() throws IOException {
    try (FileChannel lock = openLock()) {
      lock.lock().release();
    }
  }

  private FileChannel openLock() throws IOException {
    return FileChannel.open(
        new File(folder, "server.lock").toPath(),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE);
  }

  /** Sets what jobs need to run on this disk, with their temporary files under {@code temp}. */
  public void configureJobs(Configuration conf, File temp) {
    Settings.prefer(conf, "fs.file.impl", DiskFileSystem.class.getName());
    Settings.prefer(conf, "hadoop.tmp.dir", temp);
    Settings.prefer(conf, "hbase.fs.tmp.dir", new File(temp, "hbase"));
    Settings.prefer(conf, "mapreduce.jobtracker.staging.root.dir", new File(temp, "staging"));
    Settings.prefer(conf, WorkDir.SETTING, new File(folder, "work"));
  }

  /**
   * Returns a temporary folder for this process, after removing those of processes that have died.
   */
  public File newTemp() throws IOException {
    // The local job runner loses its shuffle files under a path that a URI must escape.
    boolean plain = folder.getPath().matches("[\\w/.+-]+");
    File temps =
        plain
            ? new File(folder, "tmp")
            : new File(FileUtils.getTempDirectory(), "saltload-" + System.getProperty("user.name"));
    FileUtils.forceMkdir(temps);
    for (File old : requireNonNull(temps.listFiles((parent, name) -> name.matches("\\d{1,18}")))) {
      if (ProcessHandle.of(Long.parseLong(old.getName())).isEmpty()) {
        FileUtils.deleteQuietly(old);
      }
    }
    File own = new File(temps, Long.toString(ProcessHandle.current().pid()));
    FileUtils.deleteQuietly(own);
    return own;
  }
}
