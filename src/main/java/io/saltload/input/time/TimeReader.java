package io.saltload.input.time;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.internal.Printable;
import io.saltload.internal.key.KeyTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads times in the formats chosen for a load. Not thread-safe. */
public final class TimeReader {
  public static final Map<String, TimeFormat> NAMED = named();

  public static final int LONGEST_TIME = 200;

  private final List<String> names;
  private final List<TimeFormat> formats;
  final LocalClock clock;

  /** Whether a number is read only in the unit that its size suggests. */
  private final boolean bySize;

  /**
   * Neighbouring records often share their time. While this is set, the clock stands as it left it.
   */
  private @Nullable String lastText;

  private long lastMillis;

  /**
   * Tries the formats in order. Units that were only {@code inferred}, or of which there are
   * several, must also suit a number's size.
   */
  public TimeReader(
      List<String> names, boolean inferred, ZoneId zone, @Nullable Integer centuryStart) {
    this.names = names;

    clock = new LocalClock(zone);
    formats = names.stream().map(name -> format(name, centuryStart)).collect(toList());
    bySize = inferred || formats.stream().filter(EpochFormat.class::isInstance).count() > 1;
  }

  private static Map<String, TimeFormat> named() {
    Map<String, TimeFormat> named = new LinkedHashMap<>();
    named.put("iso", CalendarFormat.ISO);
    named.put("year-first", CalendarFormat.YEAR_FIRST);
    named.put("month-name", CalendarFormat.MONTH_NAME);
    for (EpochFormat unit : EpochFormat.values()) {
      named.put(nameOf(unit), unit);
    }
    named.put("excel", ExcelFormat.DAYS);
    return Collections.unmodifiableMap(named);
  }

  /** Refuses a format that is neither a known name nor a usable pattern. */
  public static void requireUsable(List<String> names) {
    names.forEach(name -> format(name, null));
  }

  static TimeFormat format(String name, @Nullable Integer centuryStart) {
    TimeFormat named = NAMED.get(name.toLowerCase(Locale.ROOT));
    return named != null ? named : new PatternFormat(name, centuryStart);
  }

  static String nameOf(EpochFormat unit) {
    return "epoch-" + unit.name().toLowerCase(Locale.ROOT);
  }

  /** Returns the epoch milliseconds that these of a record's fields give together. */
  public long read(Fields fields, int[] timeFields) throws BadRecordException {

    return read(fields.joined(timeFields));
  }

  /** Returns the epoch milliseconds of stripped text. */
  public long read(String text) throws BadRecordException {
    if (!text.equals(lastText)) {
      lastText = null;
      lastMillis = parse(text);
      lastText = text;
    }
    return lastMillis;
  }

  private long parse(String text) throws BadRecordException {
    for (int i = 0; i < formats.size() && text.length() <= LONGEST_TIME; i++) {
      TimeFormat format = formats.get(i);
      clock.reset();
      long millis =
          bySize && format instanceof EpochFormat && !suits(text, format)
              ? TimeFormat.UNREADABLE
              : format.read(text, clock);
      if (millis != TimeFormat.UNREADABLE) {
        if (clock.objection != null) {
          throw reject(text, clock.objection);
        }
        if (!KeyTime.fits(millis)) {
          throw reject(text, "a key holds the years 0001 to 2286; mend it" + formatsFor(text));
        }
        return millis;
      }
    }
    throw reject(
        text,
        text.isEmpty()
            ? "it is empty; fill it in"
            : "it is not a valid time in the format "
                + String.join(" or ", names)
                + "; mend it"
                + formatsFor(text));
  }

  private static boolean suits(String text, TimeFormat unit) {
    return EpochFormat.suggestedBy(text) == unit;
  }

  /** Returns the end of a sentence: the options that read this time beside the others. */
  private String formatsFor(String text) {
    if (names.size() == 1
        && formats.get(0) instanceof EpochFormat
        && bySize
        && EpochFormat.wholeDigits(text) > 0
        && EpochFormat.suggestedBy(text) == null) {
      return ", or if a number of that size is meant, pass " + TimeInference.asOptions(names);
    }
    List<String> fitting = text.length() > LONGEST_TIME ? List.of() : TimeInference.formatsOf(text);
    return fitting.isEmpty()
        ? ", or give each spelling its pattern in --time-format"
        : fitting.stream()
            .filter(other -> !names.contains(other))
            .findFirst()
            .map(
                other ->
                    ", or pass "
                        + TimeInference.asOptions(
                            Stream.concat(names.stream(), Stream.of(other)).collect(toList())))
            .orElse("");
  }

  /** Returns whether daylight saving skips or repeats the local time that was read last. */
  public boolean wasAmbiguous() {
    return clock.change != null;
  }

  public long lastMillis() {
    return lastMillis;
  }

  /** Returns whether the last time had no offset or zone of its own. */
  public boolean wasLocal() {
    return clock.isLocal;
  }

  /** Returns the part of the last time that a key cannot hold. */
  public int nanosPastMillis() {
    return clock.nanosPastMillis;
  }

  BadRecordException rejectLast(String why) {
    return reject(String.valueOf(lastText), why);
  }

  private static BadRecordException reject(String text, String why) {
    return new BadRecordException(
        BadRecordException.Reason.TIME,
        "cannot read the time " + Printable.quote(text) + ": " + why);
  }
}
