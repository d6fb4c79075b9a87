package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.build.Evidence;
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
    record = completed ? complete(read, DetailCodec.decode(requireNonNull(detail)).evidence) : read;
  }

  private LedgerEntry(LedgerEntry whole) {
    record = whole.record;
    row = whole.row;
    stored = whole.stored;
    completed = whole.completed;
    detail = null;
  }

  /** Release 0.1 stored no table or span, but built in {@code TABLE/LOAD/ATTEMPT/ROUND}. */
  private static LoadRecord complete(LoadRecord released, Evidence evidence) {
    String folder = evidence.folder().getParent().getParent().getParent().getName();
    return released.with(
        record -> {
          record.table = folder.replace('+', ':');
          record.span = evidence.span();
        });
  }

  /** Returns the build's details, which a load has from the state BUILT on. */
  public LoadDetail detail() {
    return DetailCodec.decode(requireNonNull(detail));
  }

  /** Returns only what it takes to read the entry again. */
  public LedgerEntry withoutDetail() {
    return new LedgerEntry(this);
  }

  int generation() {
    return Integer.parseInt(new String(row, UTF_8).replaceFirst(".*/", ""));
  }
}
