package io.saltload.proof;

import io.saltload.key.TimeWindow;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What a table should hold of one write: its cells, or later writes in their place. */
public final class Claim {
  final LoadDigest digest;
  final long timestamp;

  /** The windows that later corrections have replaced. The write's rows there may stand or not. */
  final List<TimeWindow> replaced;

  /** The files that HBase has just told this driver that it took. */
  final Set<Path> taken;

  public Claim(LoadDigest digest, long timestamp, List<TimeWindow> replaced, Set<Path> taken) {
    this.taken = taken;
    this.digest = digest;
    this.timestamp = timestamp;
    this.replaced = replaced;
  }
}
