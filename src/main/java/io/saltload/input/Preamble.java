package io.saltload.input;

/** What stands above a file's first record, and what it says of the records. */
public final class Preamble {
  public final Dialect dialect;

  /** The offset of the first record, in the decompressed stream. */
  public final long bytes;

  public final long lines;

  /** How many of those lines were taken for titles. */
  public final int titles;

  Preamble(Dialect dialect, long bytes, long lines, int titles) {
    this.titles = titles;
    this.dialect = dialect;
    this.bytes = bytes;
    this.lines = lines;
  }
}
