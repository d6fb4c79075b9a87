package io.saltload.job;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;

/** What a running task has at hand, whichever runner started it. */
public interface Task {
  Configuration conf();

  /** Returns the task's place among the job's, from 0. */
  int index();

  TableStore table(TableName name) throws IOException;

  /**
   * Returns a folder whose files appear in the job's output if this attempt is the one that counts.
   */
  Path folder() throws IOException;

  /**
   * Shows that the task lives, and ends it if its job has been killed. Cheap enough for each row.
   */
  void heartbeat() throws IOException;

  /** Reports the share of this task's work that is done, from 0 to 1. */
  default void advanced(double fraction) throws IOException {}

  /**
   * Returns the partition of a DataFrame that the runner has given this task to read, if it has.
   */
  default Optional<FrameRows> frameRows() {
    return Optional.empty();
  }
}
