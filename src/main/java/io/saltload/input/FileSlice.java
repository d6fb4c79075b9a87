package io.saltload.input;

/** The records of one file that start from {@code start}, inclusive, to {@code end}, exclusive. */
public final class FileSlice {
  /** The slice's place in the load. With a line number, it orders records by path and position. */
  public final int index;

  public final SourceFile file;

  /** The index of the file's source among the load's. */
  public final int source;

  public final long start;
  public final long end;

  /** Whether a record is known to start at {@code start}. If not, the next line is assumed to. */
  public final boolean first;

  public FileSlice(int index, SourceFile file, int source, long start, long end, boolean first) {
    this.index = index;
    this.file = file;
    this.source = source;
    this.start = start;
    this.end = end;
    this.first = first;
  }

  /** Returns all records of a file as one slice. */
  public static FileSlice whole(SourceFile file, FileHead head) {
    return new FileSlice(0, file, 0, head.bytes, Long.MAX_VALUE, true);
  }
}
