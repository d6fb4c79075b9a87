package io.saltload.internal;

import java.io.IOException;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/** Opens scans of one table. */
public interface Scans {
  ResultScanner open(Scan scan) throws IOException;
}
