package io.saltload.load;

import io.saltload.build.Counts;
import io.saltload.build.Evidence;
import io.saltload.build.Timeline;
import io.saltload.key.TimeWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One load's entry in the ledger. Its fields are the stored format. */
public final class LoadRecord {
  static final int FORMAT = 1;

  /** How far a load has come. It only advances. */
  public enum State {
    PLANNED,
    /** A build is finished and no driver has begun to commit it. */
    BUILT,
    /** Some rows may be visible. */
    COMMITTING,
    VERIFIED,
    /** A correction has counted the rows that go, and may have deleted some. */
    REPLACING,
    DONE;

    boolean isBefore(State other) {
      return compareTo(other) < 0;
    }
  }

  int format = FORMAT;
  public String id = "";
  String hash = "";
  public long timestamp;
  public State state = State.PLANNED;
  public int files;
  public String firstFile = "";
  public @Nullable TimeWindow replaces;
  public Counts counts = new Counts();
  public long removed;
  @Nullable String rejects;

  /** What is too large for a list of all loads to carry, and so has a cell of its own. */
  static final class Detail {
    final Evidence evidence;
    final List<RegionRows> regions;
    final Timeline timeline;

    Detail(Evidence evidence, List<RegionRows> regions, Timeline timeline) {
      this.evidence = evidence;
      this.regions = regions;
      this.timeline = timeline;
    }
  }
}
