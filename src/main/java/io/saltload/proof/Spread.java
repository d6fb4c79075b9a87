package io.saltload.proof;

import io.saltload.internal.layout.Regions;
import java.util.List;

/** How rows lie over regions and over time. */
public final class Spread {
  public static final Spread NONE = new Spread(List.of(), new Timeline());

  public final List<RegionRows> regions;
  public final Timeline timeline;

  public Spread(List<RegionRows> regions, Timeline timeline) {
    this.regions = regions;
    this.timeline = timeline;
  }

  public static Spread of(Regions regions, Tally tally) {
    return new Spread(RegionRows.of(regions, tally), tally.timeline);
  }

  public Spread plus(Spread other) {
    Timeline both = new Timeline();
    both.add(timeline);
    both.add(other.timeline);
    return new Spread(RegionRows.sum(regions, other.regions), both);
  }

  public long rows() {
    return regions.stream().mapToLong(region -> region.rows).sum();
  }

  /** Returns the fullest region's rows over the mean, to two places; 1 if there are no rows. */
  public double skew() {
    long fullest = regions.stream().mapToLong(region -> region.rows).max().orElse(0);
    return fullest == 0 ? 1 : Math.round(100.0 * fullest * regions.size() / rows()) / 100.0;
  }
}
