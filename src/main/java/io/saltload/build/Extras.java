package io.saltload.build;

import io.saltload.build.changes.Comparison;
import org.jspecify.annotations.Nullable;

/** What a build does beyond making HFiles and receipts. */
public final class Extras {
  public static final Extras NONE = new Extras(false, null);

  /** Whether it lists the cells that nulls clear, as a replace need not. */
  final boolean clearsNulls;

  /** Null unless it lists each file's records. */
  final @Nullable Comparison comparison;

  public Extras(boolean clearsNulls, @Nullable Comparison comparison) {
    this.clearsNulls = clearsNulls;
    this.comparison = comparison;
  }
}
