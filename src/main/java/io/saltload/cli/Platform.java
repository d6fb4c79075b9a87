package io.saltload.cli;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Where commands run. The job jar knows only the cluster that its configuration names. */
public interface Platform {
  Platform CLUSTER = new Platform() {};

  /** Returns how the user starts the program, for help. */
  default String program() {
    return "hadoop jar saltload.jar";
  }

  /** Returns help on the commands that only this platform has. */
  default String moreHelp() {
    return "";
  }

  /**
   * Makes HBase available and points the configuration at it. Called once options have been
   * checked.
   */
  default void start(Configuration conf) throws IOException {}

  /** Undoes {@link #start}, before the result is printed. */
  default void stop() throws IOException {}
}
