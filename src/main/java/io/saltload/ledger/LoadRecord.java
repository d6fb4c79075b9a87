package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.rows.Counts;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.Proof;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One write's entry in the ledger. Immutable. */
public final class LoadRecord {
  public final String id;
  public final String hash;

  /** The table's name, since a snapshot's clone has the same id. Release 0.1 did not store it. */
  public final @Nullable String table;

  /** The write's place in the table's order, and the timestamp of its cells. */
  public final long timestamp;

  public final WriteState state;
  public final int files;
  public final String firstFile;

  /** Where a correction or a delete removes all older cells. */
  public final @Nullable RowScope removes;

  /** The times of its rows, once it is built. */
  public final @Nullable TimeWindow span;

  /** The range of the backfill that it is a window of. */
  public final @Nullable TimeWindow range;

  /** A hash of the other windows' files in which that backfill found records for this one. */
  public final String lateFiles;

  /** Whether release 0.1 built it, whose corrections could be undone by a resumed load. */
  public final boolean fromFirstRelease;

  /** The types that its cells were built with, as the layout stores them. */
  public final String types;

  public final Counts counts;
  public final long removed;
  public final long superseded;
  public final Proof.Kind proof;
  public final @Nullable String rejects;

  /** The folders of HFiles that drivers have begun to commit, until the write is done. */
  public final List<String> commits;

  public final WriteKind kind;

  /** Null until it begins to change rows, and if it saves nothing for an undo. */
  public final @Nullable Savings savings;

  /** HBase's time when it was known to have made its last change to a row. */
  public final long settledAt;

  /** Whether an undo has begun to take it back, or it was cancelled before it changed a row. */
  public final boolean undone;

  public final boolean cleaned;

  /** For an undo: the timestamp of its target, and the rows that it puts back. */
  public final long undoes;

  public final long restored;

  /** A record's fields while they are set. */
  public static final class Builder {
    public String id = "";
    public String hash = "";
    public @Nullable String table;
    public long timestamp;
    public WriteState state = WriteState.PLANNED;
    public int files;
    public String firstFile = "";
    public @Nullable RowScope removes;
    public @Nullable TimeWindow span;
    public @Nullable TimeWindow range;
    public String lateFiles = "";
    public String types = "";
    public boolean fromFirstRelease;
    public Counts counts = new Counts();
    public long removed;
    public long superseded;
    public Proof.Kind proof = Proof.Kind.FULL;
    public @Nullable String rejects;
    public List<String> commits = List.of();
    public WriteKind kind = WriteKind.LOAD;
    public @Nullable Savings savings;
    public long settledAt;
    public boolean undone;
    public boolean cleaned;
    public long undoes;
    public long restored;

    public LoadRecord build() {
      return new LoadRecord(this);
    }
  }

  private LoadRecord(Builder fields) {
    id = fields.id;
    hash = fields.hash;
    table = fields.table;
    timestamp = fields.timestamp;
    state = fields.state;
    files = fields.files;
    firstFile = fields.firstFile;
    removes = fields.removes;
    span = fields.span;
    range = fields.range;
    lateFiles = fields.lateFiles;
    types = fields.types;
    fromFirstRelease = fields.fromFirstRelease;
    counts = fields.counts;
    removed = fields.removed;
    superseded = fields.superseded;
    proof = fields.proof;
    rejects = fields.rejects;
    commits = fields.commits;
    kind = fields.kind;
    savings = fields.savings;
    settledAt = fields.settledAt;
    undone = fields.undone;
    cleaned = fields.cleaned;
    undoes = fields.undoes;
    restored = fields.restored;
  }

  /** Returns a copy with some fields changed. */
  public LoadRecord with(Consumer<Builder> change) {
    Builder copy = new Builder();
    copy.id = id;
    copy.hash = hash;
    copy.table = table;
    copy.timestamp = timestamp;
    copy.state = state;
    copy.files = files;
    copy.firstFile = firstFile;
    copy.removes = removes;
    copy.span = span;
    copy.range = range;
    copy.lateFiles = lateFiles;
    copy.types = types;
    copy.fromFirstRelease = fromFirstRelease;
    copy.counts = counts;
    copy.removed = removed;
    copy.superseded = superseded;
    copy.proof = proof;
    copy.rejects = rejects;
    copy.commits = commits;
    copy.kind = kind;
    copy.savings = savings;
    copy.settledAt = settledAt;
    copy.undone = undone;
    copy.cleaned = cleaned;
    copy.undoes = undoes;
    copy.restored = restored;
    change.accept(copy);
    return copy.build();
  }

  public boolean hasReached(WriteState other) {
    return state.hasReached(other);
  }

  /** Returns whether it is a write in force: neither an undo nor undone. */
  public boolean stands() {
    return !undone && kind != WriteKind.UNDO;
  }

  public Optional<Path> savedFolder() {
    return savings == null ? Optional.empty() : savings.folder();
  }

  /** Returns whether this write may have rows, or deletes any, in a scope. */
  public boolean touches(RowScope scope) {
    return extent().filter(scope::overlaps).isPresent();
  }

  public Optional<RowScope> extent() {
    return removes != null ? Optional.of(removes) : Optional.ofNullable(span).map(RowScope::of);
  }

  /**
   * Stops the driver of a write that has been taken back. Not worth a retry, which would repeat it.
   */
  public LoadRecord requireNotUndone() {
    if (undone) {
      throw badOptions(
          "%s was undone or cancelled while it ran; run the command again only if it should be"
              + " repeated",
          id);
    }
    return this;
  }
}
