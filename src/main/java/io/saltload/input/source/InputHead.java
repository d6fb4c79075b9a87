package io.saltload.input.source;

/** What stands above an input's first record, and what it says of the records. */
public final class InputHead {
  public final RecordSource source;

  /** The offset of the first record, in the decompressed stream. */
  public final long bytes;

  public final long lines;

  /** How many of those lines were taken for titles. */
  public final int titles;

  /** About how many bytes of text the input holds. It sizes tasks, and decides no row. */
  public final long textBytes;

  public InputHead(RecordSource source, long bytes, long lines, int titles, long textBytes) {
    this.textBytes = textBytes;
    this.source = source;
    this.bytes = bytes;
    this.lines = lines;
    this.titles = titles;
  }
}
