package io.saltload.build;

import io.saltload.input.source.SliceReader;
import io.saltload.input.time.RepeatedHours;
import io.saltload.ledger.Counts;
import io.saltload.ledger.FileContent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** What one mapper read. */
final class MapReport {

  /** Where a slice's records began and ended, so that the driver can check that slices meet. */
  static final class Extent {
    final int slice;
    final long firstOffset;
    final long endOffset;
    final long lines;
    final Share share;

    Extent(SliceReader finished, Share share) {
      this.share = share;
      slice = finished.slice().index;
      firstOffset = finished.firstOffset();
      endOffset = finished.offset();
      lines = finished.linesBefore();
    }
  }

  /** What one slice held. */
  static final class Share {
    long read;
    long rejected;
    long firstRejectLine;
    @Nullable String firstReject;

    /** Its index in {@link #columns}. */
    int columns;

    final FileContent content = new FileContent();
  }

  /** Of the slice that is being read. */
  transient Share share = new Share();

  final Counts counts = new Counts();
  final List<Extent> extents = new ArrayList<>();

  /** The sum of the hashes of the rows that it sent. */
  long sent;

  /** Each set of columns that a slice had. */
  final List<Set<String>> columns = new ArrayList<>();

  /** The slices of which it left a record out, as lying outside the window. */
  final Set<Integer> partlyTaken = new HashSet<>();

  /** Its path in the job's output. */
  @Nullable String rejectsFile;

  final Doubts doubts = new Doubts();

  /** By slice: what it shows of the hours that the clocks repeat. */
  final Map<Integer, RepeatedHours> hours = new HashMap<>();

  /** Whether any time had no offset of its own; and whether any had a part of a millisecond. */
  boolean hasLocalTimes;

  boolean hasFinerTimes;

  /** For a {@link WindowCensus}: the windows that each slice has records in. */
  final Map<Integer, SortedSet<Integer>> windows = new HashMap<>();
}
