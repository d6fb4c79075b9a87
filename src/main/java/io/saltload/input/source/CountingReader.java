package io.saltload.input.source;

import java.io.IOException;

/** Reads records that have no lines or offsets of their own, and so are placed by their count. */
public abstract class CountingReader extends SliceReader {
  private long before = -1;
  private boolean ended;

  protected CountingReader(SourceOpener opener, InputSlice slice) {
    super(opener, slice);
  }

  /** Moves to the next record. Returns false at the end of the slice. */
  protected abstract boolean advance() throws IOException;

  @Override
  public final boolean next() throws IOException {
    before++;
    ended = !advance();
    return !ended;
  }

  @Override
  public final long linesBefore() {
    return Math.max(0, before);
  }

  @Override
  public final long offset() {
    return ended && slice().end != Long.MAX_VALUE ? slice().end : slice().start;
  }
}
