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
import org.jspecify.annotations.Nullable;

/** Reads times in the formats chosen for a load. Not thread-safe. */
public final class TimeReader {
  public static final Map<String, TimeFormat> NAMED = named();

  public static final int LONGEST_TIME = 200;

  private final List<String> names;
  private final List<TimeFormat> formats;
  private final LocalClock clock;
  private final boolean inferred;

  /**
   * Neighbouring records often share their time. While this is set, the clock stands as it left it.
   */
  private @Nullable String lastText;

  private long lastMillis;

  /**
   * Tries the formats in order. One that was only {@code inferred} must also suit a number's size.
   */
  public TimeReader(
      List<String> names, boolean inferred, ZoneId zone, @Nullable Integer centuryStart) {
    this.names = names;
    this.inferred = inferred;
    clock = new LocalClock(zone);
    formats = names.stream().map(name -> format(name, centuryStart)).collect(toList());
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

  private static TimeFormat format(String name, @Nullable Integer centuryStart) {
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
    clock.reset();
    for (int i = 0; i < formats.size() && text.length() <= LONGEST_TIME; i++) {
      TimeFormat format = formats.get(i);
      long millis = format.read(text, clock);
      if (millis != TimeFormat.UNREADABLE) {
        if (inferred && format instanceof EpochFormat) {
          requireSameUnit(text, format);
        }
        if (!KeyTime.fits(millis)) {
          throw reject(text, "a key holds the years 0001 to 2286; mend it or check --time-format");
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
                + "; mend it, or pass a --time-format for each spelling");
  }

  private void requireSameUnit(String text, TimeFormat unit) throws BadRecordException {
    EpochFormat suggested = EpochFormat.suggestedBy(text);
    if (suggested == null ? EpochFormat.looksLikeDate(text) : suggested != unit) {
      throw reject(
          text,
          "the other times are "
              + names.get(0)
              + ", but this one has "
              + EpochFormat.wholeDigits(text)
              + " digits; mend it, or pass --time-format "
              + names.get(0)
              + " if it is meant");
    }
  }

  /** Returns whether daylight saving skips or repeats the local time that was read last. */
  public boolean wasAmbiguous() {
    return clock.wasAmbiguous();
  }

  private static BadRecordException reject(String text, String why) {
    return new BadRecordException(
        BadRecordException.Reason.TIME,
        "cannot read the time " + Printable.quote(text) + ": " + why);
  }

  public static boolean hasTwoDigitYear(List<String> names) {
    return names.stream()
        .anyMatch(
            name ->
                !NAMED.containsKey(name.toLowerCase(Locale.ROOT))
                    && PatternFormat.hasTwoDigitYear(name));
  }
}
