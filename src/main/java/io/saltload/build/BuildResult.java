package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.Differences;
import io.saltload.build.rows.RowBytes;
import io.saltload.input.InputHeads;
import io.saltload.input.RejectedRecord;
import io.saltload.input.RejectsFolder;
import io.saltload.input.record.Input;
import io.saltload.input.record.Limits;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Sink;
import io.saltload.ledger.Counts;
import io.saltload.ledger.WriteDigest;
import io.saltload.proof.Tally;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A finished build: its counts, and its files under the attempt's folder. No row is visible yet.
 */
public final class BuildResult {
  private static final int SHOWN_REJECTS = 5;

  public final Counts counts = new Counts();
  public final Tally tally = new Tally();
  public final WriteDigest digest;
  public final Set<String> columns = new TreeSet<>();

  /** In the order in which the load was given them. */
  public final List<FileFindings> files;

  public final Differences differences = new Differences();

  /** The regions that the files were cut for. */
  public final SplitPlan regions;

  /** HBase's, if that wrote any of the files. */
  public final HFileWriter writer;

  private final InputHeads heads;
  private final InputPlan plan;
  private final Configuration conf;
  private final Map<String, Long> rejectFiles = new LinkedHashMap<>();
  final Map<String, Long> hfiles = new HashMap<>();
  private long unreceived;
  private final TimeWindow span;
  private final String keyOption;
  private ReduceReport.@Nullable Conflict conflict;

  /** Sums what the tasks report. */
  BuildResult(
      Configuration conf,
      KeyLayout keys,
      InputHeads heads,
      InputPass<ReduceReport> pass,
      SplitPlan regions,
      SplitPlan partitions,
      Set<String> rowwise) {
    this.conf = conf;
    keyOption = keys.template().isPresent() ? "--key-template" : "--id";
    this.regions = regions;
    this.heads = heads;
    plan = pass.plan;
    digest = new WriteDigest(pass.folder, tally.buckets, partitions);
    files = heads.given.stream().map(FileFindings::new).collect(toList());
    int[] fileOfSlice = plan.fileOfSlice();
    for (MapReport report : plan.reports) {
      counts.add(report.counts);
      unreceived += report.sent;
      report.columns.forEach(
          some -> columns.addAll(columns.size() < Limits.COLUMNS ? some : Set.of()));
      report.partlyTaken.forEach(slice -> files.get(fileOfSlice[slice]).isPartlyTaken = true);
      report.extents.forEach(extent -> note(files.get(fileOfSlice[extent.slice]), extent, report));
      if (report.rejectsFile != null) {
        rejectFiles.put(report.rejectsFile, report.counts.rejected);
      }
    }
    WriteDigest.Cleared cleared = new WriteDigest.Cleared();
    for (ReduceReport report : pass.reduces) {
      counts.add(report.counts);
      unreceived -= report.received;
      report.conflicts.forEach(
          (file, found) -> {
            conflict = conflict != null ? conflict : found;
            files.get(file).conflict =
                files.get(file).conflict != null ? files.get(file).conflict : describe(found);
          });
      differences.add(report.differences);
      cleared.add(report.cleared);
      tally.add(report.tally);
      hfiles.putAll(report.files);
    }
    counts.loaded = tally.rows();
    // A template may give records of any two times one key.
    span =
        keys.template().isPresent() && counts.loaded + cleared.records > 0
            ? TimeWindow.ALL
            : cleared.span.hull(tally.span());
    cleared.span = span;
    digest.cleared = cleared.parts.isEmpty() ? null : cleared;
    writer =
        !rowwise.isEmpty()
                && hfiles.keySet().stream()
                    .allMatch(file -> rowwise.contains(file.substring(0, file.indexOf('/'))))
            ? HFileWriter.ROWS
            : HFileWriter.HBASE;
  }

  private void note(FileFindings file, MapReport.Extent extent, MapReport report) {
    MapReport.Share share = extent.share;
    file.read += share.read;
    file.rejected += share.rejected;
    if (file.firstReject == null && share.firstReject != null) {
      file.firstReject = plan.place(extent.slice, share.firstRejectLine) + ": " + share.firstReject;
    }
    file.content.add(share.content);
    file.columns.add(report.columns.get(share.columns));
  }

  /** Returns the times of the rows that it puts or withdraws. */
  public TimeWindow span() {
    return span;
  }

  /** Returns the times of its input's records, known ones too. */
  public TimeWindow inputTimes() {
    return files.stream().map(file -> file.content.span).reduce(TimeWindow.NONE, TimeWindow::hull);
  }

  /**
   * Refuses a build whose reducers did not write exactly what its mappers sent, less duplicates.
   */
  void requireBalanced() throws IOException {
    long sent = counts.read - counts.rejected - counts.outsideWindow;
    long received = counts.loaded + counts.duplicates;
    if (sent != received) {
      throw new IOException(
          "The mappers sent " + sent + " records, but the reducers account for " + received);
    }
    if (unreceived != 0) {
      throw new IOException(
          "A cell changed between the mappers and the reducers, so no row was loaded; check the"
              + " nodes' disks and memory");
    }
  }

  /** Returns the first conflict, naming both records and those that each option would keep. */
  public Optional<String> firstConflict() {
    return Optional.ofNullable(conflict).map(this::describe);
  }

  private String describe(ReduceReport.Conflict found) {
    return String.format(
        "%s and %s have the key %s but differ in %s. To keep both, add to %s what tells them"
            + " apart. If one corrects the other, --on-conflict first keeps %1$s and --on-conflict"
            + " last keeps %s%s",
        place(found.keptHead),
        place(found.otherHead),
        ByteText.print(RowBytes.key(found.keptHead)),
        found.column,
        keyOption,
        place(found.lastHead),
        inputOf(found.keptHead).equals(inputOf(found.lastHead))
            ? ""
            : ", as files count in the order of their paths and not of their dates. For another"
                + " order, load them one by one, the oldest first");
  }

  /**
   * Returns, of each input, the first record that may have been meant otherwise than it was read,
   * and how.
   */
  public Map<Input, String> doubts() {
    return Doubts.in(plan);
  }

  public boolean hasLocalTimes() {
    return plan.reports.stream().anyMatch(report -> report.hasLocalTimes);
  }

  /** Returns whether any time has a part of a millisecond, which its key lacks. */
  public boolean hasFinerTimes() {
    return plan.reports.stream().anyMatch(report -> report.hasFinerTimes);
  }

  private Input inputOf(byte[] head) {
    return plan.slices.get(RowBytes.slice(head)).input;
  }

  private String place(byte[] head) {
    return plan.place(RowBytes.slice(head), RowBytes.linesBefore(head));
  }

  /** Returns the first few rejects as {@code file:line: reason}. */
  public List<String> firstRejects() throws IOException {
    List<String> shown = new ArrayList<>();
    forEachReject(
        SHOWN_REJECTS,
        record -> shown.add(plan.place(record.slice, record.linesBefore) + ": " + record.message));
    return shown;
  }

  /** Writes the first {@code most} rejects to a folder that can be mended and loaded. */
  public void writeRejects(FileSystem fs, Path folder, long most) throws IOException {
    try (RejectsFolder rejects = new RejectsFolder(fs, folder, heads.opener)) {
      forEachReject(
          most,
          record -> {
            Input input = plan.slices.get(record.slice).input;
            rejects.add(
                input, heads.of(input), plan.line(record.slice, record.linesBefore), record);
          });
    }
  }

  private void forEachReject(long most, Sink<RejectedRecord> visitor) throws IOException {
    long left = most;
    for (Map.Entry<String, Long> file : rejectFiles.entrySet()) {
      if (left == 0) {
        return;
      }
      Path path = new Path(digest.hfiles(), file.getKey());
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(path.getFileSystem(conf).open(path)))) {
        for (long i = 0; i < file.getValue() && left > 0; i++, left--) {
          visitor.accept(new RejectedRecord(in));
        }
      }
    }
  }
}
