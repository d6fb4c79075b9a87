package io.saltload.model;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A table's cells, each with all the versions that no delete or compaction has removed. */
final class Versions {
  private final Map<Place, NavigableMap<Long, String>> cells = new TreeMap<>();

  void put(Place place, long timestamp, String value) {
    cells.computeIfAbsent(place, unused -> new TreeMap<>()).put(timestamp, value);
  }

  /** Returns the newest version, which is what a reader sees. */
  Optional<Map.Entry<Long, String>> shown(Place place) {
    return Optional.ofNullable(cells.get(place)).map(NavigableMap::lastEntry);
  }

  Map<Place, Map.Entry<Long, String>> shown() {
    Map<Place, Map.Entry<Long, String>> shown = new TreeMap<>();
    cells.keySet().forEach(place -> shown(place).ifPresent(version -> shown.put(place, version)));
    return shown;
  }

  /** Picks versions by their place, timestamp and value. */
  interface Choice {
    boolean has(Place place, long timestamp, String value);
  }

  boolean hasAny(Choice choice) {
    return cells.entrySet().stream()
        .anyMatch(
            cell ->
                cell.getValue().entrySet().stream()
                    .anyMatch(
                        version ->
                            choice.has(cell.getKey(), version.getKey(), version.getValue())));
  }

  void remove(Choice choice) {
    cells.forEach(
        (place, versions) ->
            versions
                .entrySet()
                .removeIf(version -> choice.has(place, version.getKey(), version.getValue())));
  }
}
