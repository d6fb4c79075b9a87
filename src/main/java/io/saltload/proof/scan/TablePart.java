package io.saltload.proof.scan;

import io.saltload.internal.layout.KeyRange;
import java.util.List;

/** One of the parts that a plan cuts a table's keys into, and the ranges to scan in it. */
public final class TablePart {
  public final int index;
  public final KeyRange bounds;
  final List<KeyRange> ranges;

  TablePart(int index, KeyRange bounds, List<KeyRange> ranges) {
    this.index = index;
    this.bounds = bounds;
    this.ranges = ranges;
  }
}
