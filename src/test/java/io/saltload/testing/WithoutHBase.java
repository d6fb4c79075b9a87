package io.saltload.testing;

import io.saltload.job.Cluster;
import io.saltload.job.MapReduceRunner;
import io.saltload.job.Runner;
import io.saltload.job.TableStore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;

/** Real MapReduce and file systems, for jobs that need no table. */
public final class WithoutHBase implements Cluster {
  private final Configuration conf;

  public WithoutHBase(Configuration conf) {
    this.conf = conf;
  }

  @Override
  public Configuration conf() {
    return conf;
  }

  @Override
  public Runner runner() {
    return new MapReduceRunner(conf);
  }

  @Override
  public TableStore table(TableName name) {
    throw new AssertionError("The job asks for table " + name);
  }
}
