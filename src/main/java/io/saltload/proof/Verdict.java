package io.saltload.proof;

import io.saltload.internal.layout.Regions;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What reading a write back has shown. */
public final class Verdict {
  /** How a write's cells were read back, as options and results name it. */
  public enum Method {
    FULL,
    FILES;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why a write is not verified. */
  public enum Fault {
    /** A cell is missing or wrong, or one is left that should be gone. */
    MISMATCH,
    /** A cell that no write can come after is in the way. */
    FUTURE_CELL,
    /**
     * Only the receipts could tell whether later writes explain a difference, and they are gone.
     */
    UNDECIDED
  }

  /** Of a write that puts no cell. */
  public static final Verdict NO_CELLS =
      new Verdict(Method.FULL, Spread.NONE, Hidden.NONE, null, "");

  public final Method method;

  /** The write's rows that a reader sees. */
  public final Spread spread;

  public final Hidden hidden;

  /** Null if the write is verified. */
  public final @Nullable Fault fault;

  public final String why;

  Verdict(Method method, Regions regions, Findings found) {
    this(
        method,
        Spread.of(regions, found.tally),
        new Hidden(found.hiddenRows, found.superseded, found.expired),
        null,
        "");
  }

  private Verdict(Method method, Spread spread, Hidden hidden, @Nullable Fault fault, String why) {
    this.method = method;
    this.spread = spread;
    this.hidden = hidden;
    this.fault = fault;
    this.why = why;
  }

  static Verdict undecided(@Nullable String why) {
    return new Verdict(Method.FULL, Spread.NONE, Hidden.NONE, Fault.UNDECIDED, String.valueOf(why));
  }

  public boolean holds() {
    return fault == null;
  }

  /** Returns the same findings with this fault, if there is one. */
  Verdict failing(Fault kind, Optional<String> reason) {
    return reason.map(text -> new Verdict(method, spread, hidden, kind, text)).orElse(this);
  }
}
