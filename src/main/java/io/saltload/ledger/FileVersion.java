package io.saltload.ledger;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import org.jspecify.annotations.Nullable;

/** One file as one write took it. Stored as JSON in the ledger. */
public final class FileVersion {
  /** Its size and date. */
  String stamp;

  /** The hash of its URI. */
  @Nullable String path;

  /** The times that were taken: all, unless it had records outside the window. */
  public final TimeWindow taken;

  /** Null if the write did not look, as no earlier release did. */
  public @Nullable FileContent content;

  /** Its number in the write's list of records, if that lists them. */
  public @Nullable Integer number;

  /** Whether the write found nothing new in it. */
  public boolean isUnchanged;

  /** No write before this timestamp has put any of its records. */
  public long oldest;

  FileVersion(String stamp, TimeWindow taken, long oldest) {
    this.stamp = stamp;
    this.taken = taken;
    this.oldest = oldest;
  }

  public FileVersion(SourceFile file, TimeWindow taken, long oldest) {
    this(stampOf(file), taken, oldest);
  }

  /** The first word is the format. */
  static String stampOf(SourceFile file) {
    return "1 " + file.length + " " + file.modified;
  }

  /** Returns whether the file still has the size and date that it had then. */
  public boolean fits(SourceFile file) {
    return stamp.equals(stampOf(file));
  }

  public boolean hasStampOf(FileVersion other) {
    return stamp.equals(other.stamp);
  }
}
