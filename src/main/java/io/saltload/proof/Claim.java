package io.saltload.proof;

import static java.util.stream.Collectors.toSet;

import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedCells;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * The cells that a write has put, and all that may account for one that the table does not show.
 */
final class Claim {
  final long timestamp;

  /** Null for a write that has staged nothing. Only the driver needs it. */
  final transient @Nullable WriteDigest digest;

  final RowFiles receipts;
  final Lifetimes lifetimes;

  /** The families of its cells. All of the table's, if it has not recorded its columns. */
  final Set<String> families;

  /** The timestamps of later writes that have been undone. */
  final Set<Long> undone;

  /** Those of undos, which put earlier writes' cells anew. */
  final Set<Long> undos;

  /** Where later writes in force have cleared, and whether one of them had all its rows. */
  final LaterClears clears;

  final LaterCellClears cellClears;
  final boolean isWhollyCleared;

  /** The single cells that it clears itself. */
  final RowFiles ownClears;

  /** No version of a cell that is older than this counts. */
  private final long since;

  private final boolean restores;

  /** Works it out from the ledger as that is now. */
  Claim(
      Configuration conf,
      Ledger ledger,
      TableDescriptor table,
      WriteRecord write,
      @Nullable WriteDigest digest)
      throws IOException {
    this.digest = digest;
    timestamp = write.timestamp;
    restores = write.kind == WriteKind.UNDO;
    History history = ledger.history();
    if (digest == null && restores) {
      // An undo that staged nothing has put back all that was saved, but for cells newer than its
      // target.
      receipts =
          SavedCells.of(conf, history.at(write.undoes).orElseThrow())
              .map(cells -> cells.rows)
              .orElse(RowFiles.NONE);
      since = write.undoes + 1;
    } else {
      receipts = digest == null ? RowFiles.NONE : RowFiles.receiptsOf(write, digest);
      since = timestamp;
    }

    CellFormat format =
        TableLayout.storedIn(table).map(TableLayout::cells).orElse(CellFormat.COLUMNS);
    List<Column> columns =
        ledger
            .shapeOf(write)
            .map(shape -> format.encoderFor(shape.parsedColumns()).cells())
            .orElse(List.of());
    lifetimes = new Lifetimes(table, columns);
    families =
        columns.isEmpty()
            ? lifetimes.families()
            : columns.stream().map(Column::family).collect(toSet());

    undone = history.undoneAfter(write);
    undos = Set.copyOf(history.undos().keySet());
    clears = new LaterClears(history.laterClears(write));
    cellClears = new LaterCellClears(ledger, history.laterCellClears(write));
    ownClears = digest == null ? RowFiles.NONE : RowFiles.clearsOf(timestamp, digest);
    isWhollyCleared = write.span != null && clears.cover(write.span);
  }

  /** Returns whether both know of the same later writes that clear. */
  boolean hasClearsOf(Claim other) {
    return clears.timestamps().equals(other.clears.timestamps())
        && cellClears.timestamps().equals(other.cellClears.timestamps());
  }

  List<KeyRange> ranges() {
    return digest == null ? List.of(KeyRange.ALL) : digest.ranges();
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
