package io.saltload.build;

import io.saltload.input.RejectedRecord;
import io.saltload.input.RejectsFolder;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.job.TaskFiles;
import io.saltload.key.ByteText;
import io.saltload.table.SplitPlan;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A finished build: its counts, and its files under the attempt's folder. No row is visible yet.
 */
public final class Built {
  private static final int SHOWN_REJECTS = 5;

  public final Counts counts = new Counts();
  public final Tally tally = new Tally();
  public final Evidence evidence;

  private final Survey survey;
  private final InputPlan plan;
  private final TaskFiles reports;
  private final Map<String, Long> rejectFiles = new LinkedHashMap<>();
  final Map<String, Long> hfiles = new HashMap<>();
  private ReduceReport.@Nullable Conflict conflict;

  /** Sums what the tasks report. */
  Built(Configuration conf, Path attempt, Survey survey, InputPlan plan, SplitPlan partitions)
      throws IOException {
    this.survey = survey;
    this.plan = plan;
    evidence = new Evidence(attempt, tally.buckets, partitions);
    reports = new TaskFiles(conf, evidence.hfiles());
    for (MapReport report : plan.reports) {
      counts.add(report.counts);
      if (report.rejectsFile != null) {
        rejectFiles.put(report.rejectsFile, report.counts.rejected);
      }
    }
    reports.readAll(
        ReduceReport.PREFIX,
        ReduceReport.class,
        report -> {
          counts.add(report.counts);
          conflict = conflict != null ? conflict : report.firstConflict;
        });
    reports.readAll(
        RowOutputFormat.REPORT_PREFIX,
        RowOutputFormat.Report.class,
        report -> {
          tally.add(report.tally);
          hfiles.putAll(report.files);
        });
    counts.loaded = tally.rows();
  }

  /** Returns the first conflict, naming both records. */
  public Optional<String> firstConflict() {
    return Optional.ofNullable(conflict)
        .map(
            found ->
                place(found.keptHead)
                    + " and "
                    + place(found.otherHead)
                    + " have the key "
                    + ByteText.print(PackedRow.key(found.keptHead))
                    + " but differ in "
                    + found.column);
  }

  private String place(byte[] head) {
    return plan.place(PackedRow.piece(head), PackedRow.linesBefore(head));
  }

  /** Returns the first few rejects as {@code file:line: reason}. */
  public List<String> firstRejects() throws IOException {
    List<String> shown = new ArrayList<>();
    forEachReject(
        SHOWN_REJECTS,
        record -> shown.add(plan.place(record.piece, record.linesBefore) + ": " + record.message));
    return shown;
  }

  /** Writes the first {@code most} rejects to a folder that can be mended and loaded. */
  public void writeRejects(FileSystem fs, Path folder, long most) throws IOException {
    try (RejectsFolder rejects = new RejectsFolder(fs, folder, survey.opener)) {
      forEachReject(
          most,
          record -> {
            SourceFile file = plan.pieces.get(record.piece).file;
            rejects.add(
                file, survey.preamble(file), plan.line(record.piece, record.linesBefore), record);
          });
    }
  }

  private interface RejectVisitor {
    void visit(RejectedRecord record) throws IOException;
  }

  private void forEachReject(long most, RejectVisitor visitor) throws IOException {
    long left = most;
    for (Map.Entry<String, Long> file : rejectFiles.entrySet()) {
      if (left == 0) {
        return;
      }
      try (DataInputStream in = reports.open(file.getKey())) {
        for (long i = 0; i < file.getValue() && left > 0; i++, left--) {
          visitor.visit(new RejectedRecord(in));
        }
      }
    }
  }
}
