package io.saltload.proof;

import io.saltload.key.TimeWindow;
import java.util.List;

/** What a table should hold of one write: its cells, or later writes in their place. */
public final class Claim {
  final LoadDigest digest;
  final long timestamp;

  /** The windows that later corrections have replaced. The write's rows there may stand or not. */
  final List<TimeWindow> replaced;

  public Claim(LoadDigest digest, long timestamp, List<TimeWindow> replaced) {
    this.digest = digest;
    this.timestamp = timestamp;
    this.replaced = replaced;
  }
}
