package io.saltload.job;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;

/**
 * All that a write reaches out to: tables, somewhere to run jobs, and the file systems in its
 * settings.
 */
public interface Cluster {
  Configuration conf();

  Runner runner();

  /** Returns whether cells may have visibility labels, which no client can read. */
  boolean hasLabels() throws IOException;

  /** Returns a handle on a table, which need not exist. */
  TableStore table(TableName name);
}
