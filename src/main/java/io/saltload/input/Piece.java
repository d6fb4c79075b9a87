package io.saltload.input;

/** The records of one file that start from {@code start}, inclusive, to {@code end}, exclusive. */
public final class Piece {
  /** The piece's place in the load. With a line number, it orders records by path and position. */
  public final int index;

  public final SourceFile file;
  public final int dialect;
  public final long start;
  public final long end;

  /** Whether a record is known to start at {@code start}. If not, the next line is assumed to. */
  public final boolean first;

  public Piece(int index, SourceFile file, int dialect, long start, long end, boolean first) {
    this.index = index;
    this.file = file;
    this.dialect = dialect;
    this.start = start;
    this.end = end;
    this.first = first;
  }

  /** Returns all records of a file as one piece. */
  public static Piece whole(SourceFile file, Preamble preamble) {
    return new Piece(0, file, 0, preamble.bytes, Long.MAX_VALUE, true);
  }
}
