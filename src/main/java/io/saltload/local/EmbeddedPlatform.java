package io.saltload.local;

import io.saltload.cli.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Runs a command on the server that local start left up, or else on one started for it. */
final class EmbeddedPlatform implements Platform {
  private final Home home;
  private @Nullable File temp;
  private @Nullable FileChannel lock;
  private @Nullable EmbeddedHBase own;

  EmbeddedPlatform(Home home) {
    this.home = home;
  }

  @Override
  public String program() {
    return "./run.sh";
  }

  @Override
  public String moreHelp() {
    return "\n"
        + "Only here: no arguments loads the example; local start|stop keeps the embedded"
        + " HBase up; bench runs the benchmark.\n";
  }

  @Override
  public void start(Configuration conf) throws IOException {
    lock = home.lockUnlessServed();
    temp = home.newTemp();
    home.configureJobs(conf, temp);
    // Reading options may have cached Hadoop's stock local file system.
    FileSystem.closeAll();
    if (lock == null) {
      System.err.println("Using the embedded HBase that is running in " + home.folder);
      conf.addResource(new Path(home.siteFile().toURI()));
    } else {
      System.err.println(
          "Using the embedded HBase in " + home.folder + "; starting it for this command");
      own = new EmbeddedHBase(home, temp);
      own.pointAt(conf);
    }
  }

  @Override
  public void stop() throws IOException {
    if (own != null) {
      own.close();
    }
    FileUtils.deleteQuietly(temp);
    if (lock != null) {
      lock.close();
    }
  }
}
