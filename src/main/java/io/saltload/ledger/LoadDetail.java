package io.saltload.ledger;

import io.saltload.proof.LoadDigest;
import io.saltload.proof.Spread;

/** What is too large for a list of all writes to carry, and so has a cell of its own. */
public final class LoadDetail {
  public final LoadDigest digest;
  public final Spread spread;

  public LoadDetail(LoadDigest digest, Spread spread) {
    this.digest = digest;
    this.spread = spread;
  }
}
