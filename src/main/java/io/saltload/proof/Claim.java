package io.saltload.proof;

import io.saltload.internal.layout.RowScope;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What a table should hold of one write: its cells, or later writes in their place. */
public final class Claim {
  final LoadDigest digest;
  final long timestamp;

  /** The scopes in which later writes have deleted. The write's rows there may stand or not. */
  final List<RowScope> replaced;

  /** The files that HBase has just told this driver that it took. */
  final Set<Path> taken;

  public Claim(LoadDigest digest, long timestamp, List<RowScope> replaced, Set<Path> taken) {
    this.taken = taken;
    this.digest = digest;
    this.timestamp = timestamp;
    this.replaced = replaced;
  }
}
