package io.saltload.write.undo;

import io.saltload.internal.layout.RowScope;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds which other writes have touched the same cells as one. It reads no table. */
final class ClashJob extends TableJob<ClashJob.Clashes> {
  /**
   * Another write: its receipts if those tell all that it changed, and else the rows that it may
   * have.
   */
  static final class Rival {
    private final long timestamp;
    private final @Nullable RowFiles receipts;

    /** The rows in which it clears single cells. */
    private final RowFiles cleared;

    private final RowScope extent;

    Rival(long timestamp, @Nullable RowFiles receipts, RowFiles cleared, RowScope extent) {
      this.cleared = cleared;
      this.timestamp = timestamp;
      this.receipts = receipts;
      this.extent = extent;
    }
  }

  /** The timestamps of the rivals that have. */
  static final class Clashes extends TableJob.Report<Clashes> {
    final Set<Long> timestamps = new HashSet<>();

    @Override
    protected void add(Clashes other) {
      timestamps.addAll(other.timestamps);
    }
  }

  private final Footprint footprint;
  private final List<Rival> rivals;

  ClashJob(Footprint footprint, List<Rival> rivals) {
    this.footprint = footprint;
    this.rivals = rivals;
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(
        Stream.concat(
            Stream.of(footprint.written, footprint.saved),
            rivals.stream()
                .flatMap(
                    rival ->
                        Stream.concat(
                            Stream.ofNullable(rival.receipts), Stream.of(rival.cleared)))));
  }

  @Override
  protected Clashes newReport() {
    return new Clashes();
  }

  /** Takes the rivals one by one, so that it holds few files open. */
  @Override
  protected void process(TablePart part, TableTask task, Clashes found) throws IOException {
    for (Rival rival : rivals) {
      try (Footprint.Cursor own = new Footprint.Cursor(footprint, task.conf, part.bounds);
          RowCursor theirs =
              rival.receipts == null ? null : rival.receipts.open(task.conf, part.bounds);
          RowCursor cleared = rival.cleared.openClears(task.conf, part.bounds)) {
        for (; !own.ended() && !found.timestamps.contains(rival.timestamp); own.advance()) {
          task.heartbeat();
          if (theirs == null
              ? rival.extent.contains(task.format, own.key())
              : (shareCell(own, theirs) || cleared.seek(own.key()))) {
            found.timestamps.add(rival.timestamp);
          }
        }
      }
    }
  }

  private static boolean shareCell(Footprint.Cursor own, RowCursor theirs) throws IOException {
    return theirs.seek(own.key())
        && IntStream.range(0, theirs.cells()).anyMatch(i -> own.touches(theirs.column(i)));
  }
}
