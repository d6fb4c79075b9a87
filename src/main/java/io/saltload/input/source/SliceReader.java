package io.saltload.input.source;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import java.io.Closeable;
import java.io.IOException;

/** Reads the records of one slice of an input, good and bad. */
public abstract class SliceReader implements Closeable {
  private final InputSlice slice;
  private final FolderColumns folders;

  protected SliceReader(SourceOpener opener, InputSlice slice) {
    this.slice = slice;
    folders = new FolderColumns(opener.foldersOf(slice.input));
  }

  /** Moves to the next record. Returns false at the end of the slice. */
  public abstract boolean next() throws IOException;

  /** Returns the current record's fields and then its folders, or throws why it has none. */
  public final Fields fields() throws BadRecordException {
    Fields fields = ownFields();
    folders.addTo(fields);
    return fields;
  }

  /** Returns the fields that the record itself holds, which are named once for each record. */
  protected abstract Fields ownFields() throws BadRecordException;

  /** Returns the current record in the form in which it is kept if rejected. */
  public abstract byte[] raw();

  /**
   * Returns a sentence to follow the reason for rejecting the current record, if an option might
   * mend it.
   */
  public String hint() {
    return "";
  }

  public Backslashes backslashes() {
    return Backslashes.NONE;
  }

  /** Returns the slice's lines above the current record; at the end, all its lines. */
  public abstract long linesBefore();

  public int linesInRecord() {
    return 1;
  }

  /** Returns where the slice's first record started. */
  public long firstOffset() {
    return slice.start;
  }

  /** Returns where the current record starts; at the end, where the next slice's first must. */
  public long offset() {
    return slice.start;
  }

  public final InputSlice slice() {
    return slice;
  }
}
