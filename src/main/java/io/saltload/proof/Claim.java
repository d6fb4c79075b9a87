package io.saltload.proof;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * The cells that a write has put, and all that may account for one that the table does not show.
 */
final class Claim {
  final long timestamp;

  /** No version of a cell that is older than this counts. */
  final long since;

  final RowFiles receipts;
  final Lifetimes lifetimes;

  /** The timestamps of later writes that have been undone. */
  final Set<Long> undone;

  /** Those of undos, which put earlier writes' cells anew. */
  final Set<Long> undos;

  /** By their timestamps, where later writes in force have cleared. */
  final SortedMap<Long, RowScope> clears = new TreeMap<>();

  /** The families of its cells. All of the table's, if it has not recorded its columns. */
  final Set<String> families;

  private final boolean restores;

  Claim(
      WriteRecord write,
      long since,
      RowFiles receipts,
      TableDescriptor table,
      List<Column> columns,
      History history) {
    timestamp = write.timestamp;
    this.since = since;
    this.receipts = receipts;
    lifetimes = new Lifetimes(table, columns);
    families =
        columns.isEmpty()
            ? lifetimes.families()
            : columns.stream().map(Column::family).collect(toSet());
    restores = write.kind == WriteKind.UNDO;
    undos = Set.copyOf(history.undos().keySet());
    undone = history.undoneAfter(write);
    history
        .laterClears(write)
        .forEach(later -> clears.put(later.timestamp, requireNonNull(later.clears)));
  }

  /** Returns the timestamp of the last of those writes that has cleared a row, or 0 if none has. */
  long clearedAt(KeyFormat format, byte[] key) {
    long latest = 0;
    for (Map.Entry<Long, RowScope> clear : clears.entrySet()) {
      latest = clear.getValue().contains(format, key) ? clear.getKey() : latest;
    }
    return latest;
  }

  LongSummaryStatistics lives() {
    return families.stream().mapToLong(lifetimes::ofFamily).summaryStatistics();
  }

  /**
   * Returns whether any cell may have expired at this age. Those of an undo were old when it put
   * them.
   */
  boolean mayHaveExpired(long age) {
    return lives().getMin() <= (restores ? Lifetimes.FOREVER - 1 : age);
  }

  /**
   * Keeps each cell's latest version, if that is no older than the write. Older files are then
   * skipped whole, and a cell looks the same before and after a compaction.
   */
  Scan narrow(Scan scan) throws IOException {
    return scan.setTimeRange(since, Long.MAX_VALUE);
  }
}
