package io.saltload.cli;

import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.cli.report.JsonResults;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** What an Oozie java action must do for itself. */
final class Oozie {
  private static final String ACTION_CONF = "oozie.action.conf.xml";
  private static final String CAPTURED_OUTPUT = "oozie.action.output.properties";

  /** Oozie fails an action whose captured output is over 2 KB, so only short fields go there. */
  private static final List<String> CAPTURED =
      List.of(
          "status",
          "loadId",
          "read",
          "loaded",
          "duplicates",
          "rejected",
          "outsideWindow",
          "verified",
          "proof",
          "files",
          "filesSkipped",
          "filesHeld",
          "overwritten",
          "restored",
          "removed",
          "rows");

  private Oozie() {}

  static boolean isAction() {
    return System.getProperty(ACTION_CONF) != null;
  }

  /**
   * Adds the action's settings. They hold the job tags by which Oozie finds and kills child jobs.
   */
  static void configure(Configuration conf) {
    if (isAction()) {
      conf.addResource(new Path(new File(System.getProperty(ACTION_CONF)).toURI()));
    }
  }

  /**
   * The cluster may recover, a late file arrive and a rerun mend a commit. Options, data and bugs
   * stay.
   */
  static boolean isWorthRetrying(SaltloadException failure) {
    return failure.kind() != SaltloadException.Kind.BAD_OPTIONS
        && failure.kind() != SaltloadException.Kind.BAD_DATA
        && failure.kind() != SaltloadException.Kind.BUG;
  }

  static void capture(JsonObject result) throws IOException {
    String file = System.getProperty(CAPTURED_OUTPUT);
    if (file != null) {
      Properties captured = new Properties();
      CAPTURED.stream()
          .filter(result::has)
          .forEach(name -> captured.setProperty(name, JsonResults.plain(result.get(name))));
      try (OutputStream out = new FileOutputStream(file)) {
        captured.store(out, null);
      }
    }
  }
}
