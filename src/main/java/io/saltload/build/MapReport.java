package io.saltload.build;

import io.saltload.input.PieceReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** What one mapper read. */
final class MapReport {
  static final String PREFIX = "map-";

  /** Where a piece's records began and ended, so that the driver can check that pieces meet. */
  static final class Extent {
    final int piece;
    final long firstOffset;
    final long endOffset;
    final long lines;

    Extent(PieceReader finished) {
      piece = finished.piece().index;
      firstOffset = finished.firstOffset();
      endOffset = finished.offset();
      lines = finished.linesBefore();
    }
  }

  final Counts counts = new Counts();
  final List<Extent> extents = new ArrayList<>();
  @Nullable String rejectsFile;

  /** For a {@link WindowCensus}: the windows that each piece has records in. */
  final Map<Integer, SortedSet<Integer>> windows = new HashMap<>();

  /** Returns a name that sorts as the pieces do. */
  static String name(String prefix, int firstPiece) {
    return String.format(Locale.ROOT, "%s%010d", prefix, firstPiece);
  }
}
