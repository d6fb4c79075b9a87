package io.saltload.proof;

import java.io.IOException;

/** A way to show that a commit arrived. */
public interface Proof {
  /** Returns how the table differs from what the claim says, if it does. */
  Verdict check(Claim claim) throws IOException;
}
