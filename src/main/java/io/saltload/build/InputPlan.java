package io.saltload.build;

import static java.util.Objects.requireNonNull;

import io.saltload.input.Dialect;
import io.saltload.input.Piece;
import io.saltload.input.Preamble;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.job.Slots;
import io.saltload.job.TaskSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * Cuts large files into pieces and groups small ones, and later gives each piece its line numbers.
 */
final class InputPlan {
  private static final long CLUSTER_SPLIT_BYTES = 256L << 20;

  /** Every reducer fetches from every mapper, and the driver reads every mapper's report. */
  private static final long MOST_CLUSTER_TASKS = 10_000;

  private static final long LOCAL_SPLIT_BYTES = 32L << 20;
  private static final long SMALLEST_SPLIT_BYTES = 1L << 20;

  /** Opening a file costs about as much as reading this much of it. */
  private static final long OPENING_BYTES = 16L << 10;

  final List<Piece> pieces = new ArrayList<>();
  final List<TaskSplit> splits = new ArrayList<>();

  /** What the mappers reported, in the order of their pieces. */
  final List<MapReport> reports = new ArrayList<>();

  private final Survey survey;
  private final Map<Integer, MapReport.Extent> extents = new HashMap<>();
  private long[] linesAbove = {};

  InputPlan(Configuration conf, Survey survey, Set<SourceFile> unsplit) throws IOException {
    this.survey = survey;
    long splitBytes = splitBytes(conf);
    Map<Dialect, Integer> dialects = new HashMap<>();
    survey.dialects().forEach(dialect -> dialects.put(dialect, dialects.size()));
    for (SourceFile file : survey.files()) {
      Preamble preamble = survey.preamble(file);
      int dialect = requireNonNull(dialects.get(preamble.dialect));
      boolean splittable = survey.opener.isSplittable(file) && !unsplit.contains(file);
      long start = preamble.bytes;
      // Pieces end on multiples of the split size, as HDFS blocks do.
      for (long end = (start / splitBytes + 1) * splitBytes;
          splittable && end < file.length;
          end += splitBytes) {
        add(
            conf,
            new Piece(pieces.size(), file, dialect, start, end, start == preamble.bytes),
            Math.min(splitBytes, end - start),
            splitBytes);
        start = end;
      }
      add(
          conf,
          new Piece(pieces.size(), file, dialect, start, Long.MAX_VALUE, start == preamble.bytes),
          Math.max(0, survey.textBytes(file) - start),
          splitBytes);
    }
  }

  private long splitBytes(Configuration conf) {
    long weight = survey.textBytes() + OPENING_BYTES * survey.files().size();
    long usual =
        Slots.isLocal(conf)
            ? Math.max(SMALLEST_SPLIT_BYTES, evenShare(weight, Slots.count(conf)))
            : CLUSTER_SPLIT_BYTES * (1 + weight / (CLUSTER_SPLIT_BYTES * MOST_CLUSTER_TASKS));
    return Math.max(1, conf.getLong(FileInputFormat.SPLIT_MAXSIZE, usual));
  }

  /** Returns a split size that gives every slot the same number of tasks. */
  private static long evenShare(long bytes, int slots) {
    long waves = 1 + bytes / (slots * LOCAL_SPLIT_BYTES);
    return 1 + bytes / (waves * slots);
  }

  private void add(Configuration conf, Piece piece, long bytes, long splitBytes)
      throws IOException {
    long weight = bytes + (piece.first ? OPENING_BYTES : 0);
    if (splits.isEmpty() || splits.get(splits.size() - 1).getLength() + weight / 2 >= splitBytes) {
      TaskSplit split = new TaskSplit();
      if (!Slots.isLocal(conf)) {
        BlockLocation[] blocks =
            piece
                .file
                .path()
                .getFileSystem(conf)
                .getFileBlockLocations(piece.file.path(), piece.start, 1);
        if (blocks.length > 0) {
          split.runNear(blocks[0].getHosts());
        }
      }
      splits.add(split);
    }
    splits.get(splits.size() - 1).add(piece, weight);
    pieces.add(piece);
  }

  long largestSplitBytes() {
    return splits.stream().mapToLong(TaskSplit::getLength).max().orElse(0);
  }

  void record(MapReport report) {
    reports.add(report);
    report.extents.forEach(extent -> extents.put(extent.piece, extent));
  }

  /**
   * Numbers the lines, and returns the files in which a piece did not start where the last one
   * ended.
   */
  Set<SourceFile> join() throws IOException {
    if (extents.size() != pieces.size()) {
      throw new IOException(
          "The mappers report " + extents.size() + " of " + pieces.size() + " pieces of input");
    }
    Set<SourceFile> misread = new HashSet<>();
    linesAbove = new long[pieces.size()];
    for (Piece piece : pieces) {
      if (piece.first) {
        linesAbove[piece.index] = survey.preamble(piece.file).lines;
      } else {
        MapReport.Extent before = requireNonNull(extents.get(piece.index - 1));
        linesAbove[piece.index] = linesAbove[piece.index - 1] + before.lines;
        if (before.endOffset != requireNonNull(extents.get(piece.index)).firstOffset) {
          misread.add(piece.file);
        }
      }
    }
    return misread;
  }

  long line(int piece, long linesBefore) {
    return linesAbove[piece] + linesBefore + 1;
  }

  String place(int piece, long linesBefore) {
    return pieces.get(piece).file.shownPath() + ":" + line(piece, linesBefore);
  }
}
