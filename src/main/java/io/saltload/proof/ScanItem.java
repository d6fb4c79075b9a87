package io.saltload.proof;

import io.saltload.internal.layout.KeyRange;
import java.util.List;

/** Key ranges to scan, in order. */
public final class ScanItem {
  final List<KeyRange> ranges;

  /** In a job by parts: which one these lie in, and all its keys. */
  public final int part;

  public final KeyRange bounds;

  ScanItem(List<KeyRange> ranges, int part, KeyRange bounds) {
    this.ranges = ranges;
    this.part = part;
    this.bounds = bounds;
  }
}
