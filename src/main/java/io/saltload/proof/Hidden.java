package io.saltload.proof;

/** What a reader does not see of a verified write, and need not. */
public final class Hidden {
  public static final Hidden NONE = new Hidden(0, 0, 0);

  /** Its rows that later writes have cleared. */
  public final long rows;

  /** Its cells that later writes have overwritten or cleared. */
  public final long superseded;

  /** Its cells whose TTL has passed. */
  public final long expired;

  Hidden(long rows, long superseded, long expired) {
    this.rows = rows;
    this.superseded = superseded;
    this.expired = expired;
  }

  public Hidden plus(Hidden other) {
    return new Hidden(rows + other.rows, superseded + other.superseded, expired + other.expired);
  }
}
