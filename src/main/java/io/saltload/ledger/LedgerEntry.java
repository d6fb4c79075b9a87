package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.proof.BucketSum;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Tally;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** A record as it was read, which is what a change to it is checked against. */
public final class LedgerEntry {
  public final LoadRecord record;
  final byte[] row;
  final byte[] stored;
  private final byte @Nullable [] detail;

  /** Whether {@link #record} holds more than is stored, worked out from the detail. */
  final boolean completed;

  LedgerEntry(Result result) {
    row = result.getRow();
    stored = result.getValue(LedgerTable.FAMILY, LedgerTable.RECORD);
    detail = result.getValue(LedgerTable.FAMILY, LedgerTable.DETAIL);
    LoadRecord read = RecordCodec.decode(stored);
    completed = read.table == null && detail != null;
    record = completed ? complete(read, DetailCodec.decode(requireNonNull(detail)).digest) : read;
  }

  private LedgerEntry(LedgerEntry whole) {
    record = whole.record;
    row = whole.row;
    stored = whole.stored;
    completed = whole.completed;
    detail = null;
  }

  /** Release 0.1 stored no table or span, but built in {@code TABLE/LOAD/ATTEMPT/ROUND}. */
  private static LoadRecord complete(LoadRecord released, LoadDigest digest) {
    String folder = digest.folder().getParent().getParent().getParent().getName();
    return released.with(
        record -> {
          record.table = folder.replace('+', ':');
          record.span = spanOf(digest);
          record.fromFirstRelease = true;
        });
  }

  /** That release's keys were all time-first. */
  private static TimeWindow spanOf(LoadDigest digest) {
    Tally ends = new Tally();
    for (BucketSum bucket : digest.filledBuckets()) {
      ends.addRow(KeyFormat.TIME_FIRST, bucket.firstKey(), 0, 0, 0);
      ends.addRow(KeyFormat.TIME_FIRST, bucket.lastKey(), 0, 0, 0);
    }
    return ends.span();
  }

  /** Returns the build's details, which a load has from the state BUILT on. */
  public LoadDetail detail() {
    return DetailCodec.decode(requireNonNull(detail));
  }

  /** Returns the build's digest, unless the write has none. */
  public Optional<LoadDigest> digest() {
    return detail == null ? Optional.empty() : Optional.of(detail().digest);
  }

  /** Returns only what it takes to read the entry again. */
  public LedgerEntry withoutDetail() {
    return new LedgerEntry(this);
  }

  int generation() {
    return Integer.parseInt(new String(row, UTF_8).replaceFirst(".*/", ""));
  }
}
