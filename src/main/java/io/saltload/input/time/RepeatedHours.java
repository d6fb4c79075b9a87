package io.saltload.input.time;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Dst;
import io.saltload.internal.key.TimeWindow;
import java.time.Duration;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Places one slice's local times where the clocks repeat or skip them. Which of two instants is
 * meant shows only in the whole file. So a first pass notes the order of the times around each such
 * hour, {@link #settle} sums a file's notes, and a second pass is told where the clock goes back.
 */
public final class RepeatedHours {
  /** Of one file: an id counts once for each repeated hour that it has a time near. */
  public static final int MOST_SERIES = 100_000;

  private static final long NEAR_MILLIS = Duration.ofHours(2).toMillis();

  /** No zone has repeated more than a day. */
  private static final long LONGEST_MILLIS = Duration.ofDays(1).toMillis();

  /** A record's id, as far as it tells one series of times from another. */
  public interface Id {
    int hash();

    String text();
  }

  /** Every local time, whether near a repeated hour or not. */
  private final Series file = new Series();

  /**
   * The times near each repeated hour, by its second and then a space and the id; or of all ids, by
   * the second alone.
   */
  private final Map<String, Series> near = new HashMap<>();

  /** Whether a record was rejected that a second pass may place. */
  private boolean waits;

  private final transient @Nullable Dst dst;
  private final transient Map<String, StepBack> steps;
  private final transient TimeWindow window;
  private final transient boolean hasOrder;

  /** The next repeated hour for the times in a span, which spares most records a search. */
  private transient @Nullable ZoneOffsetTransition next;

  private transient @Nullable ZoneRules nextIn;
  private transient TimeWindow nextFor = new TimeWindow(0, 0);

  /**
   * A time that lies outside the window either way needs no placing. Records that have no order
   * show no step back.
   */
  public RepeatedHours(
      @Nullable Dst dst, Map<String, StepBack> steps, TimeWindow window, boolean hasOrder) {
    this.hasOrder = hasOrder;
    this.dst = dst;
    this.steps = steps;
    this.window = window;
  }

  /** Returns the instant of the time that the reader has just read as {@code millis}. */
  public long place(long millis, TimeReader reader, Id id) throws BadRecordException {
    ZoneRules rules = reader.clock.rules;
    ZoneOffsetTransition change = reader.clock.change;
    if (rules == null) {
      return millis;
    }
    long later = change == null ? millis : millis - change.getDuration().toMillis();
    if (dst == Dst.EARLIER || dst == Dst.LATER) {
      return dst == Dst.LATER ? later : millis;
    }
    boolean isInside = change != null && change.isOverlap();
    if (hasOrder) {
      file.add(millis, isInside, id.hash());
    }
    ZoneOffsetTransition hour = !hasOrder ? null : isInside ? change : hourNear(millis, rules);
    Boolean isLater = null;
    if (hour != null) {
      Boolean byAll = note(Long.toString(hour.toEpochSecond()), hour, millis, isInside);
      Boolean byOwn =
          near.size() > MOST_SERIES
              ? null
              : note(hour.toEpochSecond() + " " + id.text(), hour, millis, isInside);
      isLater = byAll != null ? byAll : byOwn;
    }
    if (change == null || (change.isGap() && dst != null)) {
      return millis;
    }
    if (isInside && isLater != null) {
      return isLater ? later : millis;
    }
    if (!window.contains(millis) && !window.contains(later)) {
      return millis;
    }
    waits |= isInside && hasOrder;
    throw reader.rejectLast(why(change));
  }

  /** Returns whether the time is the later of two, if that is known. */
  private @Nullable Boolean note(
      String key, ZoneOffsetTransition hour, long millis, boolean isInside) {
    Series series = near.computeIfAbsent(key, unused -> new Series());
    StepBack step = steps.get(key);
    Boolean isLater = step == null ? null : Boolean.valueOf(step.isLater(series.inside));
    series.shift = -hour.getDuration().toMillis();
    // As the clock shows it.
    series.add(millis >= hour.toEpochSecond() * 1000 ? millis - series.shift : millis, isInside, 0);
    return isLater;
  }

  private String why(ZoneOffsetTransition change) {
    String offsets =
        "--dst earlier for the offset "
            + change.getOffsetBefore()
            + " or --dst later for "
            + change.getOffsetAfter();
    if (change.isGap()) {
      return "the zone's clocks skip it; mend it, or pass " + offsets;
    }
    if (!hasOrder) {
      return "the zone's clocks show it twice, and a DataFrame has no order that would tell which"
          + " is meant; make it a timestamp, or pass "
          + offsets;
    }
    return "the zone's clocks show it twice, and the file's order does not tell which is meant;"
        + " pass "
        + offsets
        + (dst == null
            ? ", or --dst in-order if the file is in order of time and reaches beyond that hour"
            : "");
  }

  private @Nullable ZoneOffsetTransition hourNear(long millis, ZoneRules rules) {
    if (!nextFor.contains(millis) || !rules.equals(nextIn)) {
      next = rules.nextTransition(Instant.ofEpochMilli(millis - LONGEST_MILLIS - NEAR_MILLIS));
      while (next != null && (next.isGap() || around(next).to() <= millis)) {
        next = rules.nextTransition(next.getInstant());
      }
      nextIn = rules;
      nextFor = new TimeWindow(millis, next == null ? Long.MAX_VALUE : around(next).to());
    }
    return next != null && around(next).contains(millis) ? next : null;
  }

  private static TimeWindow around(ZoneOffsetTransition hour) {
    long reach = NEAR_MILLIS - hour.getDuration().toMillis();
    return new TimeWindow(hour.toEpochSecond() * 1000 - reach, hour.toEpochSecond() * 1000 + reach);
  }

  /**
   * Returns whether it has noted anything that {@link #settle} needs, given whether the slice is
   * all of its file.
   */
  public boolean hasNotes(boolean isWholeFile) {
    return isWholeFile ? waits : !file.isEmpty();
  }

  /**
   * Takes the notes on one file's slices, in order, and returns the steps that each is to be told.
   */
  public static List<Map<String, StepBack>> settle(List<RepeatedHours> slices, @Nullable Dst dst) {
    Series file = new Series();
    Map<String, Series> near = new HashMap<>();
    for (RepeatedHours slice : slices) {
      file.add(slice.file);
      slice.near.forEach(
          (key, series) -> near.computeIfAbsent(key, unused -> new Series()).add(series));
    }
    Map<String, StepBack> steps = new HashMap<>();
    if (slices.stream().anyMatch(slice -> slice.waits)) {
      near.forEach(
          (key, series) -> {
            boolean isOfOneId = key.contains(" ");
            if (isOfOneId && near.size() <= MOST_SERIES) {
              (dst == null ? StepBack.seenIn(series, file) : StepBack.inOrder(series, file))
                  .ifPresent(step -> steps.put(key, step));
            } else if (!isOfOneId
                && dst != null
                && series.spansTheHour()
                && series.rises.all > 0
                && series.falls.all > 0) {
              // In a log whose ids never recur, only all of them together show the step.
              StepBack.seenIn(series, file).ifPresent(step -> steps.put(key, step));
            }
          });
    }
    List<Map<String, StepBack>> told = new ArrayList<>();
    for (RepeatedHours slice : slices) {
      Map<String, StepBack> own = new HashMap<>();
      slice.near.forEach(
          (key, series) -> {
            StepBack step = steps.get(key);
            if (step != null && series.inside > 0) {
              own.put(key, step);
              steps.put(key, step.after(series.inside));
            }
          });
      told.add(own);
    }
    return told;
  }
}
