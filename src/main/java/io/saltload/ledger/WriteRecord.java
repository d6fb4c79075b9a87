package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One write's entry in the ledger, which changes it only on a copy. It is stored as JSON, so the
 * names of these fields are the format.
 */
public final class WriteRecord {
  static final int FORMAT = 3;

  int format = FORMAT;
  public String id = "";
  public String hash = "";
  public WriteKind kind = WriteKind.LOAD;

  /** The table's name, since a snapshot's clone has the same id. */
  public @Nullable String table;

  /** The write's place in the table's order, and the timestamp of its cells. */
  public long timestamp;

  public WriteState state = WriteState.PLANNED;

  /** Why it is failed, or why its last run ended before it was done. */
  public @Nullable String error;

  /** Whether an undo has begun to take it back, or it was cancelled before it changed a row. */
  public boolean undone;

  public boolean cleaned;

  /** Where a replace or a delete clears all older cells. */
  public @Nullable RowScope clears;

  /**
   * Whether it clears single cells, which its digest leads to; and whether any are those of
   * withdrawn records.
   */
  public boolean clearsCells;

  public boolean withdraws;

  /**
   * Set for a load that writes only what is new in its files: a hash of the input that its command
   * names.
   */
  public @Nullable String feed;

  /** Who began it, and where. */
  public @Nullable String user;

  public @Nullable String host;

  /** For an undo: the timestamp of its target. */
  public long undoes;

  /** The times of its rows, once they are known. */
  public @Nullable TimeWindow span;

  /** The times of all its input's records, known ones too. No earlier release noted them. */
  public @Nullable TimeWindow inputTimes;

  /** Whether it is a delete of the rows over some age. */
  public boolean isRetention;

  /** Whether any of its times has a part of a millisecond. */
  public boolean hasFinerTimes;

  public int files;
  public String firstFile = "";

  /** The range of the backfill that it is a window of. */
  public @Nullable TimeWindow range;

  /** A hash of the other windows' files in which that backfill found records for this one. */
  public String lateFiles = "";

  /** The types that its cells were built with, as a layout stores them. */
  public String types = "";

  /** What --allow named when it was built. */
  public String allowed = "";

  /** The table's types before, if this write changes them. */
  public @Nullable String typesBefore;

  public Counts counts = new Counts();
  public @Nullable String rejects;
  public long removed;
  public long restored;

  /** The folders of HFiles that drivers have begun to commit, until the write is done. */
  public List<String> commits = List.of();

  /** Null until it begins to change rows, and if it saves nothing for an undo. */
  public @Nullable Savings savings;

  /** HBase's time when it failed, or when it was done and so had made its last change to a row. */
  public long settledAt;

  /** Whether release 0.1 built it, which recorded neither its files nor its columns. */
  public boolean fromFirstRelease;

  /** Whether an earlier release made it, none of which noted what each file held. */
  public boolean hashedNoFile;

  /** Its row in the ledger, and the bytes that a change to it is checked against. */
  transient byte[] row = {};

  transient byte[] stored = {};

  public boolean hasReached(WriteState other) {
    return state.compareTo(other) >= 0;
  }

  /** Returns whether it holds a place in the order: it has not failed, nor been taken back. */
  public boolean isInForce() {
    return !undone && state != WriteState.FAILED;
  }

  /** Returns whether it is a load, a replace or a delete that is in force. */
  public boolean stands() {
    return isInForce() && kind != WriteKind.UNDO;
  }

  public Optional<Path> savedFolder() {
    return savings == null ? Optional.empty() : savings.folder();
  }

  public Optional<Path> rejectsFolder() {
    return Optional.ofNullable(rejects)
        .map(shown -> new Path(shown.startsWith("/") ? "file:" + shown : shown));
  }

  public void noteCommit(WriteDigest staged) {
    commits =
        Stream.concat(commits.stream(), Stream.of(staged.hfiles().toUri().toString()))
            .collect(toList());
  }

  /** Returns whether this write may have rows, or clears any, in a scope. */
  public boolean touches(RowScope scope) {
    return extent().filter(scope::overlaps).isPresent();
  }

  /**
   * Returns times among which its input's records lie, and those that it withdrew. A delete has
   * none.
   */
  public TimeWindow recordTimes() {
    TimeWindow written = span != null ? span : TimeWindow.NONE;
    return inputTimes == null ? written : withdraws ? inputTimes.hull(written) : inputTimes;
  }

  /** Returns whether it may change or remove a stored value, and not only add rows. */
  public boolean mayCorrect() {
    return clears != null
        || withdraws
        || savings == null
        || savings.overwritten + savings.removed > 0;
  }

  /**
   * Returns whether it gave stored rows other columns, which an earlier load's nulls would clear.
   */
  public boolean widensRows() {
    return savings != null && savings.widened > 0;
  }

  /** Returns whether its records may have had nulls, which a replace does not note. */
  public boolean mayHaveNulls() {
    return clearsCells || kind == WriteKind.REPLACE;
  }

  public Optional<RowScope> extent() {
    return clears != null ? Optional.of(clears) : Optional.ofNullable(span).map(RowScope::of);
  }

  /**
   * Stops the driver of a write that has lost its place. Not worth a retry, which would repeat it.
   */
  public WriteRecord requireInForce() {
    if (undone) {
      throw badOptions(
          "%s was undone or cancelled while it ran; run the command again only if it should be"
              + " repeated",
          id);
    }
    if (state == WriteState.FAILED) {
      throw badOptions("%s failed while it ran: %s", id, error);
    }
    return this;
  }
}
