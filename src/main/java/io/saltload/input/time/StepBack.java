package io.saltload.input.time;

import java.util.Optional;

/** Where the clock goes back among a series' times in a repeated hour. */
public final class StepBack {

  /** How many of those times stand before it in the file. */
  private final long at;

  private final boolean backwards;

  private StepBack(long at, boolean backwards) {
    this.at = at;
    this.backwards = backwards;
  }

  boolean isLater(long timesBefore) {
    return (timesBefore >= at) != backwards;
  }

  /** Returns the same step as a slice sees it that starts after some of the times. */
  StepBack after(long times) {
    return new StepBack(at - times, backwards);
  }

  /** Returns the step if the series is in order but for it, and so is its file. */
  static Optional<StepBack> seenIn(Series series, Series file) {
    long rises = file.rises.outside();
    long falls = file.falls.outside();
    boolean backwards = runsBackwards(series, file);
    Series.Steps back = backwards ? series.rises : series.falls;
    Series.Steps step = back.all > 0 ? back : series.ties;
    // A line that was sent twice, or a little late, would leave a gap that the series has nowhere
    // else.
    long gap = series.shift - step.least;
    Series.Steps onward = backwards ? series.falls : series.rises;
    boolean fits = 2 * gap <= series.shift || (onward.all > 0 && gap / 3 * 2 <= onward.least);
    return 4 * Math.min(rises, falls) <= Math.max(rises, falls)
            && step.all == 1
            && step.inside == 1
            && fits
        ? Optional.of(new StepBack(step.at, backwards))
        : Optional.empty();
  }

  /** Returns the step of a series that is said to be in order, unless it stops advancing twice. */
  static Optional<StepBack> inOrder(Series series, Series file) {
    boolean backwards = runsBackwards(series, file);
    Series.Steps back = backwards ? series.rises : series.falls;
    Series.Steps step = back.inside > 0 ? back : series.ties;
    return step.inside > 1
        ? Optional.empty()
        : Optional.of(
            step.inside > 0
                ? new StepBack(step.at, backwards)
                : new StepBack(series.runsOutOfTheHour(backwards) ? 0 : Long.MAX_VALUE, false));
  }

  private static boolean runsBackwards(Series series, Series file) {
    return series.falls.mayBeAStepBack() != series.rises.mayBeAStepBack()
        ? series.rises.mayBeAStepBack()
        : file.falls.outside() > file.rises.outside();
  }
}
