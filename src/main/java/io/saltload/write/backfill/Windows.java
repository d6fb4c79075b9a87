package io.saltload.write.backfill;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.input.time.Periods;
import io.saltload.internal.key.TimeWindow;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A backfill's range cut into windows, and the input paths of each. */
public final class Windows {

  /** Braces with a comma in them are a glob. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{},]+)}");

  private Windows() {}

  /** The last window ends with the range. */
  public static List<TimeWindow> cut(TimeWindow range, String every, ZoneId zone) {
    return new Periods(every, zone, range).cut(range);
  }

  static boolean hasPattern(List<String> inputs) {
    return inputs.stream().anyMatch(input -> PLACEHOLDER.matcher(input).find());
  }

  /**
   * Fills the patterns for every hour of the window, so that no file inside a longer window is
   * missed.
   */
  public static List<String> inputsFor(TimeWindow window, List<String> inputs, ZoneId zone) {
    Set<String> filled = new LinkedHashSet<>();
    ZonedDateTime hour =
        Instant.ofEpochMilli(window.from()).atZone(zone).truncatedTo(ChronoUnit.HOURS);
    for (; hour.toInstant().toEpochMilli() < window.to(); hour = hour.plusHours(1)) {
      for (String input : inputs) {
        filled.add(fill(input, hour));
      }
    }
    return List.copyOf(filled);
  }

  /** Returns globs that match what the patterns give at any time. */
  static List<String> inputsAtAnyTime(List<String> inputs) {
    return inputs.stream()
        .map(
            input ->
                PLACEHOLDER
                    .matcher(input)
                    .replaceAll(
                        found ->
                            Matcher.quoteReplacement(
                                fill(found.group(), Instant.EPOCH.atZone(ZoneOffset.UTC))
                                    .replaceAll("\\p{Alpha}+", "*")
                                    .replaceAll("\\d+", "[0-9]*"))))
        .collect(toList());
  }

  private static String fill(String input, ZonedDateTime time) {
    return PLACEHOLDER
        .matcher(input)
        .replaceAll(
            found -> {
              try {
                if (found.group(1).contains("Y")) {
                  throw new IllegalArgumentException(
                      "YYYY is the year of the week, and yyyy the year");
                }
                return Matcher.quoteReplacement(
                    DateTimeFormatter.ofPattern(found.group(1), Locale.US).format(time));
              } catch (IllegalArgumentException e) {
                throw badOptions(
                    "Cannot use %s in --input: %s; write a date pattern such as {yyyy-MM-dd} or"
                        + " {yyyy/MM/dd/HH}",
                    found.group(), e.getMessage());
              }
            });
  }
}
