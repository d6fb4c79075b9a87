package io.saltload.input.time;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.InputOptions;
import io.saltload.internal.Printable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
          " HH:mm:ssXXX",
          " HH:mm:ss z");
  private static final Pattern PAST_THE_TWELFTH =
      Pattern.compile("(\\d{1,2}[/.-])?(1[3-9]|2\\d|3[01])[/.-]");

  /** Spellings that a message offers, but that are never chosen. */
  private static final List<String> OTHER_PATTERNS =
      List.of(
          "yyyy",
          "yyyyMM",
          "yyyy-MM",
          "yyyy/MM",
          "MM/yyyy",
          "MMM yyyy",
          "yyyy-MM-dd HH",
          "yyyy-MM-dd'T'HH",
          "yyyyMMdd HH:mm:ss",
          "yyyyMMdd HHmmss",
          "EEE MMM d HH:mm:ss yyyy",
          "EEE MMM d HH:mm:ss z yyyy");

  private static final Map<String, TimeFormat> COMPILED = new ConcurrentHashMap<>();
  private static final String UNSURE = "";

  private TimeInference() {}

  /** Returns the formats that read most of the values, which map to where each was seen. */
  public static List<String> choose(Map<String, String> sample) {
    Map.Entry<String, List<String>> winner = vote(sample.keySet());
    if (!winner.getKey().equals(UNSURE)) {
      return List.of(winner.getKey());
    }
    List<String> settled = settledPatterns(winner.getValue());
    if (!settled.isEmpty()) {
      return settled;
    }
    String example = winner.getValue().get(0);
    throw badOptions(
        "Cannot read the time %s at %s: %s",
        Printable.quote(example), sample.get(example), advice(winner.getValue()));
  }

  private static Map.Entry<String, List<String>> vote(Collection<String> values) {
    Map<String, List<String>> votes = new LinkedHashMap<>();
    List<String> others = new ArrayList<>();
    for (String text : values) {
      String reading = EpochFormat.looksLikeDate(text) ? UNSURE : readingOf(text);
      if (reading != null) {
        votes.computeIfAbsent(reading, unused -> new ArrayList<>()).add(text);
      } else if (EpochFormat.wholeDigits(text) > 0 || !patternsOf(text).isEmpty()) {
        others.add(text);
      }
    }
    return votes.entrySet().stream()
        .max(
            Comparator.<Map.Entry<String, List<String>>>comparingInt(vote -> vote.getValue().size())
                .thenComparing(vote -> vote.getKey().equals(UNSURE)))
        .orElse(Map.entry(others.isEmpty() ? "iso" : UNSURE, others));
  }

  /** Returns whether the times start with day or month, and none of them shows which. */
  public static boolean lacksOrder(Collection<String> values) {
    return values.stream().anyMatch(text -> DAY_OR_MONTH_FIRST.matcher(text).matches())
        && values.stream().noneMatch(TimeInference::showsOrder);
  }

  public static boolean showsOrder(String text) {
    return PAST_THE_TWELFTH.matcher(text).lookingAt();
  }

  /**
   * Returns the patterns of the one order of day and month that reads all that the other does, and
   * more.
   */
  private static List<String> settledPatterns(List<String> values) {
    List<String> monthFirst = patternsFor(values, "MM/dd/");
    List<String> dayFirst = patternsFor(values, "dd/MM/");
    Set<String> byMonth = readBy(monthFirst, values);
    Set<String> byDay = readBy(dayFirst, values);
    List<String> settled =
        byMonth.containsAll(byDay) == byDay.containsAll(byMonth)
            ? List.of()
            : byMonth.containsAll(byDay) ? monthFirst : dayFirst;
    // With a short year, the first number may be that too.
    return settled.stream().allMatch(pattern -> pattern.contains("yyyy")) ? settled : List.of();
  }

  /**
   * Returns those patterns in this order that read any of the values, with the first value's
   * separator and year.
   */
  private static List<String> patternsFor(List<String> values, String order) {
    Matcher date =
        (order.contains("MMM") ? NAMED_WITH_SHORT_YEAR : DAY_OR_MONTH_FIRST).matcher(values.get(0));
    return !date.matches()
        ? List.of()
        : TIMES_OF_DAY.stream()
            .map(
                time ->
                    order.replace("/", date.group(1))
                        + (order.endsWith("/") ? "y".repeat(date.group(2).length()) : "")
                        + time)
            .filter(pattern -> !readBy(List.of(pattern), values).isEmpty())
            .collect(toList());
  }

  private static Set<String> readBy(List<String> patterns, List<String> values) {
    return patterns.stream()
        .map(TimeInference::compiled)
        .flatMap(format -> values.stream().filter(text -> reads(format, text)))
        .collect(toSet());
  }

  /** Each reject asks for these. */
  private static TimeFormat compiled(String pattern) {
    return COMPILED.computeIfAbsent(pattern, unused -> new PatternFormat(pattern, null));
  }

  private static List<String> patternsOf(String text) {
    return OTHER_PATTERNS.stream()
        .filter(pattern -> reads(compiled(pattern), text))
        .collect(toList());
  }

  /** Returns the formats that surely read a text as it is meant. */
  static List<String> formatsOf(String text) {
    String reading = EpochFormat.looksLikeDate(text) ? null : readingOf(text);
    return reading == null
        ? patternsOf(text)
        : reading.equals(UNSURE) ? settledPatterns(List.of(text)) : List.of(reading);
  }

  /** Returns whether a text is a date or a time in any common spelling. */
  public static boolean looksLikeTime(String text) {
    return readingOf(text.strip()) != null;
  }

  static String asOptions(List<String> formats) {
    return formats.stream()
        .map(
            format ->
                "--time-format " + (format.matches("[\\w./-]+") ? format : '"' + format + '"'))
        .collect(joining(" "));
  }

  /** Returns a reader of these formats, and of every one that could have been chosen by itself. */
  public static TimeReader readerOfAny(List<String> formats, InputOptions input) {
    Stream<String> named = TimeReader.NAMED.keySet().stream().filter(name -> !name.equals("excel"));
    return new TimeReader(
        Stream.concat(formats.stream(), named).collect(toList()),
        true,
        ZoneId.of(input.zone),
        input.centuryStart);
  }

  /** Reads the value of an option such as --from, in any sure spelling or the given formats. */
  public static Instant readOption(
      String option,
      String value,
      List<String> formats,
      ZoneId zone,
      @Nullable Integer centuryStart) {
    String text = value.strip();
    List<String> readings = new ArrayList<>(formats);
    String sure = EpochFormat.looksLikeDate(text) ? null : readingOf(text);
    if (sure != null && !sure.equals(UNSURE)) {
      readings.add(sure.equals("iso") ? 0 : readings.size(), sure);
    }
    if (text.equals("0")) {
      return Instant.EPOCH;
    }
    try {
      TimeReader reader = new TimeReader(readings, false, zone, centuryStart);
      return Instant.ofEpochMilli(reader.read(text)).plusNanos(reader.nanosPastMillis());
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
    if (EpochFormat.wholeDigits(example) > 0) {
      Stream<String> dates =
          EpochFormat.wholeDigits(example) == 5
              ? Stream.of("excel")
              : EpochFormat.looksLikeDate(example)
                  ? Stream.of("yyyyMMddHHmmss".substring(0, example.length()))
                  : patternsOf(example).stream();
      return "the number is ambiguous, as it may be a date or a count of some unit since 1970; pass"
          + " "
          + oneOf(Stream.concat(dates, Stream.of("epoch-seconds", "epoch-millis")).map(List::of));
    }
    if (!patternsOf(example).isEmpty()) {
      return "no named format reads it; pass " + oneOf(patternsOf(example).stream().map(List::of));
    }
    boolean named = NAMED_WITH_SHORT_YEAR.matcher(example).matches();
    List<List<String>> orders =
        (named ? Stream.of("dd/MMM/") : Stream.of("MM/dd/", "dd/MM/"))
            .map(order -> patternsFor(values, order))
            .collect(Collectors.toCollection(ArrayList::new));
    orders.add(patternsFor(values, "yy/MM/dd"));
    int most =
        orders.stream().mapToInt(patterns -> readBy(patterns, values).size()).max().orElseThrow();
    return (named ? "a year of two digits" : "a date that starts with day or month")
        + " is ambiguous; pass "
        + (most == 0
            ? "--time-format with a pattern such as \"dd/MM/yyyy HH:mm\""
            : oneOf(orders.stream().filter(patterns -> readBy(patterns, values).size() == most)));
  }

  private static String oneOf(Stream<List<String>> choices) {
    return choices.map(TimeInference::asOptions).collect(joining(" or "));
  }

  private static boolean reads(TimeFormat format, String text) {
    return format.read(text, new LocalClock(ZoneOffset.UTC)) != TimeFormat.UNREADABLE;
  }
}
