package io.saltload.proof;

import io.saltload.internal.layout.Regions;
import org.jspecify.annotations.Nullable;

/** The outcome of reading a table back, by the regions that it had then. */
public final class Verdict {
  public final Proof.Kind proof;
  public final Regions regions;
  public final Findings findings;

  /** How the table differs from what it should hold; null if it does not. */
  public final @Nullable String mismatch;

  Verdict(Regions regions, Findings findings, @Nullable String mismatch) {
    this(Proof.Kind.FULL, regions, findings, mismatch);
  }

  Verdict(Proof.Kind proof, Regions regions, Findings findings, @Nullable String mismatch) {
    this.proof = proof;
    this.regions = regions;
    this.findings = findings;
    this.mismatch = mismatch;
  }

  /** Returns the verdict on a write that was found right, and has no row of its own. */
  public static Verdict ofNoRows(Regions regions) {
    return new Verdict(regions, new Findings(), null);
  }

  public Spread spread() {
    return Spread.of(regions, findings.tally);
  }

  /** Returns the same findings with another account of what is wrong. */
  public Verdict failing(String why) {
    return new Verdict(proof, regions, findings, why);
  }
}
