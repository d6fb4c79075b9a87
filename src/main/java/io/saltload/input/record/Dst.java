package io.saltload.input.record;

/** Which instant a local time is, where the zone's clocks repeat or skip it. */
public enum Dst {
  /** With the offset from before the change. */
  EARLIER,
  /** With the offset from after it. */
  LATER,
  /** By the order of each id's records in their file. */
  IN_ORDER
}
