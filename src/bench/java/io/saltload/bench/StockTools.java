package io.saltload.bench;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.util.Tool;

/** HBase's command-line tools that are not in its public API. */
final class StockTools {
  private StockTools() {}

  static Tool completeBulkLoad(Configuration conf) {
    return new BulkLoadHFilesTool(conf);
  }
}
