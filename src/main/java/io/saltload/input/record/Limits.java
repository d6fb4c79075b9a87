package io.saltload.input.record;

/** The bounds that keep memory flat whatever a file holds. The manual's input page states them. */
public final class Limits {
  public static final int RECORD_BYTES = 8 << 20;
  public static final int COLUMNS = 10_000;
  public static final int NAME_CHARS = 4096;
  public static final int JSON_DEPTH = 64;
  public static final int LINES_ABOVE_HEADER = 1000;

  private Limits() {}
}
