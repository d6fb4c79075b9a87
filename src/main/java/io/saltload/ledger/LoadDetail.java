package io.saltload.ledger;

import io.saltload.build.Evidence;
import io.saltload.build.Spread;

/** What is too large for a list of all writes to carry, and so has a cell of its own. */
public final class LoadDetail {
  public final Evidence evidence;
  public final Spread spread;

  public LoadDetail(Evidence evidence, Spread spread) {
    this.evidence = evidence;
    this.spread = spread;
  }
}
