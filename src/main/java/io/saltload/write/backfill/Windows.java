package io.saltload.write.backfill;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.input.time.Periods;
import io.saltload.internal.DatePatterns;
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
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A backfill's range cut into windows, and the input paths of each. */
public final class Windows {

  /** Braces with a comma in them are a glob. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{},]+)}");

  /** A quoted text, or else a field that is finer than an hour. */
  private static final Pattern FINER_FIELD = Pattern.compile("'[^']*'|([msSnNA])\\1*");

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
    inputs.forEach(Windows::requireNoSlip);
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

  /** A path's patterns count together, and always pick days. */
  private static void requireNoSlip(String input) {
    Optional<String> slip =
        DatePatterns.slipIn(
            PLACEHOLDER
                .matcher(input)
                .results()
                .map(found -> found.group(1))
                .collect(joining(" ", "d ", "")));
    if (slip.isPresent()) {
      throw badOptions("Cannot use the date pattern in --input %s: %s; mend it", input, slip.get());
    }
  }

  /** Makes a glob of minutes and all that is finer. */
  private static String forWholeHour(String pattern) {
    return FINER_FIELD
        .matcher(pattern)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group()
                        : found.group().matches("mm|ss|S+")
                            ? "?".repeat(found.group().length())
                            : "*"));
  }

  private static String fill(String input, ZonedDateTime time) {
    return PLACEHOLDER
        .matcher(input)
        .replaceAll(
            found -> {
              try {
                return Matcher.quoteReplacement(
                    DateTimeFormatter.ofPattern(forWholeHour(found.group(1)), Locale.US)
                        .format(time));
              } catch (IllegalArgumentException e) {
                throw badOptions(
                    "Cannot use %s in --input: %s; write a date pattern such as {yyyy-MM-dd} or"
                        + " {yyyy/MM/dd/HH}",
                    found.group(), e.getMessage());
              }
            });
  }
}
