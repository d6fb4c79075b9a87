package io.saltload.job;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.util.Tool;

/** HBase's command-line tools that are not in its public API. */
public final class StockTools {
  private StockTools() {}

  public static Tool completeBulkLoad(Configuration conf) {
    return new BulkLoadHFilesTool(conf);
  }
}
