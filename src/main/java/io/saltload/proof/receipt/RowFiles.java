package io.saltload.proof.receipt;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A folder of receipts, saved rows, {@link Clears} or a {@link RecordList}, with a file for each
 * part of the keys that has any.
 */
public final class RowFiles {
  public static final RowFiles NONE =
      new RowFiles(0, new Path("/"), SplitPlan.of(List.of()), Set.of(), 0L, true, true);

  public final SplitPlan parts;
  final long timestamp;
  final boolean holdsValues;

  /** Of receipts: whether they have checksums, and with those the shorter rows. */
  final boolean isFramed;

  private final String folder;

  /** Null for all. */
  private final @Nullable Set<Integer> filled;

  /** What the ledger says that the files hold, if it does. */
  private final @Nullable Long cells;

  RowFiles(
      long timestamp,
      Path folder,
      SplitPlan parts,
      @Nullable Set<Integer> filled,
      @Nullable Long cells,
      boolean holdsValues,
      boolean isFramed) {
    this.isFramed = isFramed;
    this.folder = folder.toUri().toString();
    this.timestamp = timestamp;
    this.parts = parts;
    this.filled = filled;
    this.cells = cells;
    this.holdsValues = holdsValues;
  }

  /** Returns a write's receipts. Those of an undo are the very cells that it puts. */
  public static RowFiles receiptsOf(WriteRecord write, WriteDigest digest) {
    return new RowFiles(
        write.timestamp,
        digest.receipts(),
        digest.partitions,
        null,
        digest.cells(),
        write.kind == WriteKind.UNDO,
        digest.checksummed);
  }

  /** Returns the single cells that a write clears. */
  public static RowFiles clearsOf(long timestamp, WriteDigest digest) {
    WriteDigest.Cleared cleared = digest.cleared;
    return cleared == null
        ? NONE
        : new RowFiles(
            timestamp,
            digest.clears(),
            digest.partitions,
            cleared.parts,
            cleared.cells,
            false,
            true);
  }

  public static RowFiles clearsOf(WriteRecord built, Ledger ledger) throws IOException {
    return clearsOf(built.timestamp, ledger.digestOf(built).orElseThrow());
  }

  public static RowFiles recordsOf(long timestamp, WriteDigest digest) {
    return new RowFiles(timestamp, digest.records(), digest.partitions, null, null, false, true);
  }

  public Path folder() {
    return new Path(URI.create(folder));
  }

  /** Returns the folders of those that have any file. */
  public static List<Path> foldersOf(Stream<RowFiles> files) {
    return files.filter(some -> !some.isEmpty()).map(RowFiles::folder).collect(toList());
  }

  Path fileOf(int part) {
    return new Path(folder(), Integer.toString(part));
  }

  List<Integer> partsIn(KeyRange range) {
    return parts.cut(range).stream()
        .map(part -> parts.regionOf(part.start()))
        .filter(part -> filled == null || filled.contains(part))
        .collect(toList());
  }

  public boolean isEmpty() {
    return filled != null && filled.isEmpty();
  }

  public boolean areThere(Configuration conf) throws IOException {
    FileSystem fs = folder().getFileSystem(conf);
    int files = filled == null ? parts.regions() : filled.size();
    return files == 0 || (fs.exists(folder()) && fs.listStatus(folder()).length >= files);
  }

  /** Opens the rows in a range, at the first. */
  public RowCursor open(Configuration conf, KeyRange range) throws IOException {
    return holdsValues
        ? openValues(conf, range)
        : started(
            isFramed
                ? new Receipts.Reader(conf, this, range)
                : new FirstFormatReceipts(conf, this, range));
  }

  public SavedRows.Reader openValues(Configuration conf, KeyRange range) throws IOException {
    return started(new SavedRows.Reader(conf, this, range));
  }

  public RowCursor openClears(Configuration conf, KeyRange range) throws IOException {
    return started(new Clears.Reader(conf, this, range));
  }

  public RecordList.Reader openRecords(Configuration conf, KeyRange range) throws IOException {
    return started(new RecordList.Reader(conf, this, range));
  }

  private static <R extends RowCursor> R started(R reader) throws IOException {
    reader.start();
    return reader;
  }

  /**
   * Refuses files in which a job that read them all found another number of cells than the ledger
   * has.
   */
  public void requireCount(long found) throws DamageException {
    if (cells != null && cells != found) {
      throw new DamageException(
          String.format(
              Locale.ROOT,
              "%s is damaged: it holds %,d cells instead of %,d",
              SourceFile.shown(folder()),
              found,
              cells));
    }
  }
}
