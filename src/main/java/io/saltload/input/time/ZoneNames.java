package io.saltload.input.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Reads a name such as EST or British Summer Time as a fixed offset. Java's parser takes it for one
 * of the regions that use it, whatever the season. Not thread-safe.
 */
final class ZoneNames {
  private static final int REMEMBERED = 1000;

  /** Those that a message names, rather than another of the same clocks. */
  private static final Set<String> WELL_KNOWN =
      Set.of(
          "America/Chicago",
          "America/Halifax",
          "America/Havana",
          "America/Los_Angeles",
          "Asia/Kolkata",
          "Asia/Shanghai",
          "Europe/Dublin",
          "Europe/London");

  private final ZoneId own;
  private final Map<String, SortedMap<ZoneOffset, String>> remembered = new HashMap<>();

  /** Where a name has several meanings, that of the zone {@code own} counts. */
  ZoneNames(ZoneId own) {
    this.own = own;
  }

  /** Returns the offsets that a name may stand for, each with a zone that uses it so. */
  SortedMap<ZoneOffset, String> meaningsOf(String name, LocalDate day) {
    if (remembered.size() > REMEMBERED) {
      remembered.clear();
    }
    return remembered.computeIfAbsent(
        name + day, unused -> find(name.toUpperCase(Locale.ROOT), day));
  }

  private SortedMap<ZoneOffset, String> find(String name, LocalDate day) {
    SortedMap<ZoneOffset, String> all = new TreeMap<>();
    if (name.equals("UTC") || name.equals("GMT")) {
      all.put(ZoneOffset.UTC, name);
      return all;
    }
    Instant at = day.atTime(LocalTime.NOON).toInstant(ZoneOffset.UTC);
    for (List<Use> sharers : Uses.BY_NAME.getOrDefault(name, Map.of()).values()) {
      // A few of the zones that have the name today had another one then.
      Map<ZoneOffset, List<String>> zones = new TreeMap<>();
      for (Use use : sharers) {
        use.offsetAt(at)
            .ifPresent(
                offset ->
                    zones
                        .computeIfAbsent(offset, unused -> new ArrayList<>())
                        .add(use.zone.getId()));
      }
      Map.Entry<ZoneOffset, List<String>> usual =
          zones.entrySet().stream()
              .max(Comparator.comparingInt(entry -> entry.getValue().size()))
              .orElse(null);
      if (usual != null) {
        if (sharers.stream().anyMatch(use -> use.zone.equals(own))) {
          return new TreeMap<>(Map.of(usual.getKey(), own.getId()));
        }
        usual
            .getValue()
            .forEach(
                id ->
                    all.merge(
                        usual.getKey(),
                        id,
                        (one, other) -> WELL_KNOWN.contains(other) ? other : one));
      }
    }
    return all;
  }

  /** One zone's standard or daylight time. */
  private static final class Use {
    final ZoneId zone;
    final boolean isDaylight;

    Use(ZoneId zone, boolean isDaylight) {
      this.zone = zone;
      this.isDaylight = isDaylight;
    }

    Optional<ZoneOffset> offsetAt(Instant at) {
      ZoneRules rules = zone.getRules();
      return !isDaylight
          ? Optional.of(rules.getStandardOffset(at))
          : IntStream.of(0, -90, 90, -180, 180)
              .mapToObj(days -> at.plus(days, ChronoUnit.DAYS))
              .filter(rules::isDaylightSavings)
              .findFirst()
              .map(rules::getOffset);
    }
  }

  /** A class of its own, as few loads need the table and it takes a while to make. */
  private static final class Uses {
    /** By a short or long name in capitals, and then by the long one. */
    static final Map<String, Map<String, List<Use>>> BY_NAME = new HashMap<>();

    static {
      for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
        TimeZone zone = TimeZone.getTimeZone(id);
        for (boolean isDaylight : List.of(false, true)) {
          String whole = zone.getDisplayName(isDaylight, TimeZone.LONG, Locale.US);
          for (String name :
              List.of(whole, zone.getDisplayName(isDaylight, TimeZone.SHORT, Locale.US))) {
            BY_NAME
                .computeIfAbsent(name.toUpperCase(Locale.ROOT), unused -> new TreeMap<>())
                .computeIfAbsent(whole, unused -> new ArrayList<>())
                .add(new Use(ZoneId.of(id), isDaylight));
          }
        }
      }
    }
  }
}
