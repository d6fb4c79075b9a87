package io.saltload.proof;

import java.io.IOException;
import java.util.Locale;

/** A way to show that a commit arrived. */
public interface Proof {
  /** The proofs, as options and results name them. */
  enum Kind {
    FULL,
    FILES;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns how the table differs from what the claim says, if it does. */
  Verdict check(Claim claim) throws IOException;
}
