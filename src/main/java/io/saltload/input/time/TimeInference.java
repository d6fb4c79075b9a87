package io.saltload.input.time;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.record.BadRecordException;
import io.saltload.internal.Printable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses one reading for a load's times from a sample, or refuses to guess. */
public final class TimeInference {
  private static final Pattern DAY_OR_MONTH_FIRST =
      Pattern.compile("\\d{1,2}([/.-])\\d{1,2}\\1(\\d{4}|\\d{2})(\\D.*)?");
  private static final Pattern NAMED_WITH_SHORT_YEAR =
      Pattern.compile("\\d{1,2}([/ -])[A-Za-z]{3}\\1(\\d{2})(\\D.*)?");
  private static final List<String> TIMES_OF_DAY =
      List.of(
          "",
          " HH:mm",
          " HH:mm:ss",
          " HH:mm:ss.SSS",
          " hh:mm a",
          " hh:mm:ss a",
          "'T'HH:mm:ss",
          " HH:mm:ssXXX");
  private static final String UNSURE = "";

  private TimeInference() {}

  /** Returns the named format that reads most of the values, which map to where each was seen. */
  public static String choose(Map<String, String> sample) {
    boolean compactDates =
        sample.keySet().stream()
            .filter(text -> EpochFormat.wholeDigits(text) > 0)
            .allMatch(EpochFormat::looksLikeDate);
    Map<String, List<String>> votes = new LinkedHashMap<>();
    List<String> otherNumbers = new ArrayList<>();
    for (String text : sample.keySet()) {
      String reading = compactDates && EpochFormat.looksLikeDate(text) ? UNSURE : readingOf(text);
      if (reading != null) {
        votes.computeIfAbsent(reading, unused -> new ArrayList<>()).add(text);
      } else if (EpochFormat.wholeDigits(text) > 0) {
        otherNumbers.add(text);
      }
    }
    if (votes.isEmpty() && otherNumbers.isEmpty()) {
      return "iso";
    }
    Map.Entry<String, List<String>> winner =
        votes.entrySet().stream()
            .max(Comparator.comparingInt(vote -> vote.getValue().size()))
            .orElse(Map.entry(UNSURE, otherNumbers));
    if (!winner.getKey().equals(UNSURE)) {
      return winner.getKey();
    }
    String example = winner.getValue().get(0);
    throw badOptions(
        "Cannot read the time %s at %s: %s",
        Printable.quote(example), sample.get(example), advice(winner.getValue()));
  }

  /** Reads the value of an option such as --from, in any sure spelling or the given formats. */
  public static long readOption(
      String option,
      String value,
      List<String> formats,
      ZoneId zone,
      @Nullable Integer centuryStart) {
    String text = value.strip();
    List<String> readings = new ArrayList<>(formats);
    String sure =
        text.equals("0")
            ? "epoch-millis"
            : EpochFormat.looksLikeDate(text) ? null : readingOf(text);
    if (sure != null && !sure.equals(UNSURE)) {
      readings.add(sure.equals("iso") ? 0 : readings.size(), sure);
    }
    try {
      return new TimeReader(readings, false, zone, centuryStart).read(text);
    } catch (BadRecordException e) {
      throw badOptions(
          "Cannot read %s %s; write a time in the years 0001 to 2286 such as 2024-01-31 or"
              + " 2024-01-31T08:00:00Z, or pass --time-format",
          option, Printable.quote(value));
    }
  }

  private static @Nullable String readingOf(String text) {
    EpochFormat unit = EpochFormat.suggestedBy(text);
    if (unit != null) {
      return TimeReader.nameOf(unit);
    }
    for (Map.Entry<String, TimeFormat> named : TimeReader.NAMED.entrySet()) {
      if (named.getValue() instanceof CalendarFormat && reads(named.getValue(), text)) {
        return named.getKey();
      }
    }
    return DAY_OR_MONTH_FIRST.matcher(text).matches()
            || NAMED_WITH_SHORT_YEAR.matcher(text).matches()
        ? UNSURE
        : null;
  }

  private static String advice(List<String> values) {
    String example = values.get(0);
    boolean named = NAMED_WITH_SHORT_YEAR.matcher(example).matches();
    Matcher date = (named ? NAMED_WITH_SHORT_YEAR : DAY_OR_MONTH_FIRST).matcher(example);
    if (EpochFormat.wholeDigits(example) == 5) {
      return "the number is ambiguous; pass --time-format excel if it is a spreadsheet's count of"
          + " days, or else epoch-seconds or epoch-millis";
    }
    if (!date.matches()) {
      String pattern =
          EpochFormat.looksLikeDate(example)
              ? "yyyyMMddHHmmss".substring(0, example.length()) + ", "
              : "";
      return "the number is ambiguous, as it may be a date or a count of some unit since 1970; pass"
          + " --time-format "
          + pattern
          + "epoch-seconds or epoch-millis";
    }
    List<String> fitting = new ArrayList<>();
    for (String order : named ? List.of("dd/MMM/") : List.of("MM/dd/", "dd/MM/")) {
      for (String time : TIMES_OF_DAY) {
        String pattern =
            order.replace("/", date.group(1)) + "y".repeat(date.group(2).length()) + time;
        PatternFormat format = new PatternFormat(pattern, null);
        if (values.stream().filter(text -> reads(format, text)).count() * 10
            >= values.size() * 9L) {
          fitting.add('"' + pattern + '"');
        }
      }
    }
    if (named) {
      return "a year of two digits is ambiguous; pass --time-format "
          + (fitting.isEmpty() ? "with a pattern such as \"dd-MMM-yy\"" : fitting.get(0))
          + ", and --century-start if it may lie before 2000";
    }
    return "a date that starts with day or month is ambiguous; pass --time-format "
        + (fitting.isEmpty()
            ? "with a pattern such as \"MM/dd/yyyy HH:mm\" or \"dd/MM/yyyy HH:mm\""
            : String.join(" or ", fitting));
  }

  private static boolean reads(TimeFormat format, String text) {
    return format.read(text, new LocalClock(ZoneOffset.UTC)) != TimeFormat.UNREADABLE;
  }
}
