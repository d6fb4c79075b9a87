package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.Ledger;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cell or marker that is stamped further ahead of HBase's clock than servers may differ,
 * and that hides one of a write's cells or outlasts its clear. No write can come after such a cell.
 */
final class FutureCells extends TableJob<FutureCells.Furthest> {
  private static final String SKEW_KEY = "hbase.master.maxclockskew";
  private static final long DEFAULT_SKEW_MILLIS = 30_000;

  /** The furthest, because HBase's clock moves on while the job runs. */
  static final class Furthest extends TableJob.Report<Furthest> {
    long timestamp;
    String what = "";

    void note(Cell cell) {
      if (cell.getTimestamp() > timestamp) {
        timestamp = cell.getTimestamp();
        what =
            String.format(
                Locale.ROOT,
                "row %s has a %s in %s with the timestamp %d, far ahead of HBase's clock",
                ByteText.print(CellUtil.cloneRow(cell)),
                cell.getType() == Cell.Type.Put ? "cell" : "delete marker",
                new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
                timestamp);
      }
    }

    @Override
    protected void add(Furthest other) {
      what = other.timestamp > timestamp ? other.what : what;
      timestamp = Math.max(timestamp, other.timestamp);
    }
  }

  private final long horizon;
  private final @Nullable Claim puts;

  private final @Nullable RowScope scope;

  private FutureCells(long horizon, @Nullable Claim puts, @Nullable RowScope scope) {
    this.horizon = horizon;
    this.puts = puts;

    this.scope = scope;
  }

  /** Looks among a write's cells. */
  static Optional<String> hiding(TableJobs jobs, Ledger ledger, Claim puts) throws IOException {
    return new FutureCells(horizon(jobs, ledger), puts, null).find(jobs, ledger, puts.ranges());
  }

  static Optional<String> outlasting(TableJobs jobs, Ledger ledger, RowScope scope)
      throws IOException {
    return new FutureCells(horizon(jobs, ledger), null, scope)
        .find(jobs, ledger, scope.ranges(jobs.keys));
  }

  /**
   * A write of the first release may be ahead of the clock too, and all later ones then follow it.
   */
  private static long horizon(TableJobs jobs, Ledger ledger) throws IOException {
    return Math.max(ledger.now(), ledger.history().lastTimestamp())
        + jobs.cluster.conf().getLong(SKEW_KEY, DEFAULT_SKEW_MILLIS);
  }

  private Optional<String> find(TableJobs jobs, Ledger ledger, List<KeyRange> ranges)
      throws IOException {
    if (RangeProbe.findsNothingSince(jobs.table, ranges, horizon)) {
      return Optional.empty();
    }
    Furthest found =
        jobs.run(
            "find future cells",
            this,
            puts == null ? jobs.byRegion(ranges) : jobs.byParts(puts.receipts.parts, ranges));
    return found.timestamp >= horizon(jobs, ledger) ? Optional.of(found.what) : Optional.empty();
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(
        Stream.ofNullable(puts).flatMap(claim -> Stream.of(claim.receipts, claim.ownClears)));
  }

  @Override
  protected Furthest newReport() {
    return new Furthest();
  }

  @Override
  protected void process(TablePart part, TableTask task, Furthest found) throws IOException {
    if (scope != null) {
      task.scan(
          part,
          scan -> scope.open(task.table(), ahead(scan), task.format),
          row -> {
            if (!scope.isErased() || scope.contains(task.format, row.getRow())) {
              row.listCells().forEach(found::note);
            }
          });
    } else {
      // Only a raw scan shows markers, but it also shows the cells that they have deleted.
      findHiding(requireNonNull(puts), false, part, task, found);
      findHiding(puts, true, part, task, found);
    }
  }

  private void findHiding(
      Claim claim, boolean markers, TablePart part, TableTask task, Furthest found)
      throws IOException {
    try (RowCursor own = claim.receipts.open(task.conf, part.bounds);
        RowCursor cleared = claim.ownClears.openClears(task.conf, part.bounds)) {
      task.scan(
          part,
          scan ->
              task.table().open(markers ? ahead(scan).setRaw(true).readAllVersions() : ahead(scan)),
          row -> {
            if (own.seek(row.getRow()) && claim.clears.clearedAt(task.format, row.getRow()) == 0) {
              boolean clears = !markers && cleared.seek(row.getRow());
              row.listCells().stream()
                  .filter(
                      cell ->
                          hides(cell, claim, own, markers)
                              || (clears && cleared.indexOf(Digests.column(cell)) >= 0))
                  .forEach(found::note);
            }
          });
    }
  }

  private static boolean hides(Cell cell, Claim claim, RowCursor own, boolean markers) {
    if (cell.getType() == Cell.Type.DeleteFamily) {
      return claim.families.contains(Bytes.toString(CellUtil.cloneFamily(cell)));
    }
    return cell.getType() == (markers ? Cell.Type.DeleteColumn : Cell.Type.Put)
        && own.indexOf(Digests.column(cell)) >= 0;
  }

  private Scan ahead(Scan scan) throws IOException {
    return scan.setTimeRange(horizon, Long.MAX_VALUE);
  }
}
