package io.saltload.model;

import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the manual says that --only-new does, on plain maps. A record is its key, such as {@code
 * 07a} for a minute and an id, and its values, where "null" is JSON's.
 */
final class FeedRules {
  /**
   * A file's records in their order. Each writing of a file is another object, but for one that is
   * put back with its date.
   */
  static final class Content {
    final Map<String, Map<String, String>> records;
    long modified;

    Content(Map<String, Map<String, String>> records) {
      this.records = new LinkedHashMap<>(records);
    }

    String earliest() {
      return Collections.min(records.keySet()).substring(0, 2);
    }

    boolean startsAs(Content other) {
      return records
          .entrySet()
          .iterator()
          .next()
          .equals(other.records.entrySet().iterator().next());
    }
  }

  /** A record that has taken effect, with the numbers of the first and last write that put it. */
  private static final class Taken {
    final Map<String, String> values;
    final int first;
    final int last;
    final boolean isLost;

    Taken(Map<String, String> values, int first, int last, boolean isLost) {
      this.values = values;
      this.first = first;
      this.last = last;
      this.isLost = isLost;
    }
  }

  private static final class Version {
    final String path;
    final Content content;
    final Map<String, Taken> taken = new TreeMap<>();
    boolean isCleaned;

    /** Whether it goes back to a cleaned one, so that a change to it may be beyond telling. */
    boolean isDoubtful;

    Version(String path, Content content) {
      this.path = path;
      this.content = content;
    }
  }

  /** By key and column: the value, and the number of the write that put it. */
  private final Map<String, Map<String, Map.Entry<String, Integer>>> table = new TreeMap<>();

  /** The latest first. */
  private final Deque<Version> versions = new ArrayDeque<>();

  private final Map<String, Integer> withdrawnIn = new HashMap<>();

  /** What the feed last wrote for each key. */
  private final Map<String, Taken> fed = new TreeMap<>();

  /** What it wrote before that. */
  private final Map<String, Taken> outdated = new TreeMap<>();

  /** The ids of which any row has been corrected or deleted. */
  private final Set<String> corrected = new HashSet<>();

  private final Set<String> deletedMinutes = new HashSet<>();
  private int writes;
  private boolean hasCleaned;

  FeedRules copy() {
    FeedRules copy = new FeedRules();
    table.forEach((key, row) -> copy.table.put(key, new TreeMap<>(row)));
    copy.versions.addAll(versions);
    copy.writes = writes;
    copy.hasCleaned = hasCleaned;
    copy.fed.putAll(fed);
    copy.outdated.putAll(outdated);
    copy.corrected.addAll(corrected);
    copy.deletedMinutes.addAll(deletedMinutes);
    copy.withdrawnIn.putAll(withdrawnIn);
    return copy;
  }

  Map<String, String> cells() {
    Map<String, String> cells = new TreeMap<>();
    table.forEach(
        (key, row) -> row.forEach((column, cell) -> cells.put(key + ":" + column, cell.getKey())));
    return cells;
  }

  void correct(String key, Map<String, String> values) {
    writes++;
    corrected.add(key.substring(2));
    put(key, values);
  }

  private void put(String key, Map<String, String> values) {
    Map<String, Map.Entry<String, Integer>> row =
        table.computeIfAbsent(key, unused -> new TreeMap<>());
    row.put("id", Map.entry(key.substring(2), writes));
    values.forEach(
        (column, value) ->
            row.compute(
                column, (name, old) -> value.equals("null") ? null : Map.entry(value, writes)));
  }

  void delete(String id) {
    corrected.add(id);
    table.keySet().removeIf(key -> key.substring(2).equals(id));
  }

  void deleteMinute(String minute) {
    table.keySet().removeIf(key -> key.startsWith(minute));
    deletedMinutes.add(minute);
  }

  /** Returns the records that the feed has written, and has neither changed nor withdrawn since. */
  Map<String, Map<String, String>> inEffect() {
    Map<String, Map<String, String>> records = new TreeMap<>();
    fed.forEach(
        (key, taken) -> {
          if (withdrawnIn.getOrDefault(key, 0) < taken.last) {
            records.put(key, taken.values);
          }
        });
    return records;
  }

  /** Returns a value that the feed has changed since, if the lists still show that. */
  Optional<Map<String, String>> outdatedValue(String key) {
    return Optional.ofNullable(outdated.get(key))
        .filter(old -> !withdrawnIn.containsKey(key) && !hasCleaned)
        .map(old -> old.values);
  }

  private boolean isOutdated(String key, Map<String, String> values) {
    return outdatedValue(key).filter(values::equals).isPresent();
  }

  /**
   * Returns whether a file may be held because it has another's records, of a deleted time or with
   * outdated values.
   */
  boolean mayBeDeliveredAgain(String path, Content content) {
    return content.records.keySet().stream()
        .filter(
            key ->
                (deletedMinutes.contains(key.substring(0, 2)) && fed.containsKey(key))
                    || isOutdated(key, content.records.get(key)))
        .anyMatch(
            key ->
                latestOf(path)
                    .filter(own -> !own.isCleaned && own.taken.containsKey(key))
                    .isEmpty());
  }

  boolean hasCleaned() {
    return hasCleaned;
  }

  void clean() {
    hasCleaned = true;
    versions.forEach(
        version -> {
          version.isCleaned = true;
          version.isDoubtful = true;
        });
  }

  private Optional<Version> latestOf(String path) {
    return versions.stream().filter(version -> version.path.equals(path)).findFirst();
  }

  boolean isDue(String path, Content content) {
    return latestOf(path).filter(version -> version.content.equals(content)).isEmpty();
  }

  private Optional<Version> originalOf(String path, Content content) {
    List<Version> alike =
        versions.stream().filter(version -> version.content.startsAs(content)).collect(toList());
    return alike.stream().anyMatch(version -> version.path.equals(path))
        ? Optional.empty()
        : alike.stream()
            .filter(version -> version.content.records.equals(content.records))
            .findFirst()
            .or(() -> alike.stream().findFirst());
  }

  /** Returns whether a file may be held because a list has been cleaned. */
  boolean mayBeUntold(String path, Content content) {
    boolean mayRepeat =
        content.records.keySet().stream()
            .anyMatch(
                key ->
                    corrected.contains(key.substring(2))
                        || deletedMinutes.contains(key.substring(0, 2)));
    return (mayRepeat && hasCleaned)
        || Stream.concat(latestOf(path).stream(), originalOf(path, content).stream())
            .anyMatch(
                version -> version.isDoubtful && !version.content.records.equals(content.records));
  }

  /** Returns whether a withdrawal may wait because another file's list has been cleaned. */
  boolean mayLackAList(Set<String> paths) {
    return paths.stream()
        .flatMap(path -> latestOf(path).stream())
        .anyMatch(version -> version.isDoubtful);
  }

  /**
   * Returns the records that a file lacks, unless it has moved on or the run has them in another
   * file.
   */
  Set<String> lostFrom(String path, Map<String, Content> run) {
    Set<String> missing = new TreeSet<>();
    latestOf(path).ifPresent(version -> missing.addAll(version.content.records.keySet()));
    run.values().forEach(content -> missing.removeAll(content.records.keySet()));
    return missing.stream()
            .allMatch(key -> key.substring(0, 2).compareTo(run.get(path).earliest()) < 0)
        ? Set.of()
        : missing;
  }

  /**
   * Takes the files of one run, and with {@code withdraws} their lost records, unless one of the
   * other files has them.
   */
  void load(Map<String, Content> run, Set<String> others, boolean withdraws) {
    writes++;
    List<Version> made = new ArrayList<>();
    run.forEach(
        (path, content) -> {
          Version version = new Version(path, content);
          Map<String, Taken> known = new HashMap<>();
          for (Version earlier :
              Stream.concat(originalOf(path, content).stream(), latestOf(path).stream())
                  .collect(toList())) {
            boolean isSame = earlier.content.records.equals(content.records);
            version.isDoubtful |= earlier.isDoubtful;
            earlier.taken.forEach(
                (key, taken) -> {
                  if (!earlier.isCleaned || (isSame && !taken.isLost)) {
                    known.put(key, taken);
                  }
                });
          }
          content.records.forEach(
              (key, values) -> {
                Taken before =
                    known.getOrDefault(
                        key, isOutdated(key, values) ? outdated.get(key) : fed.get(key));
                boolean isKnown =
                    before != null
                        && before.values.equals(values)
                        && withdrawnIn.getOrDefault(key, 0) < before.last;
                version.taken.put(
                    key,
                    new Taken(
                        values,
                        before == null ? writes : before.first,
                        isKnown ? before.last : writes,
                        false));
                if (!isKnown) {
                  Optional.ofNullable(fed.put(key, version.taken.get(key)))
                      .ifPresent(old -> outdated.put(key, old));
                  put(key, values);
                }
              });
          Set<String> withdrawn = withdraws ? lostFrom(path, run) : Set.of();
          latestOf(path)
              .filter(earlier -> !earlier.isCleaned)
              .ifPresent(
                  earlier ->
                      earlier.taken.forEach(
                          (key, taken) -> {
                            if (withdrawn.contains(key)
                                && others.stream()
                                    .flatMap(other -> latestOf(other).stream())
                                    .noneMatch(other -> other.content.records.containsKey(key))) {
                              withdraw(key, taken);
                            } else if (!taken.isLost
                                || key.substring(0, 2).compareTo(earlier.content.earliest()) >= 0) {
                              version.taken.putIfAbsent(
                                  key, new Taken(taken.values, taken.first, taken.last, true));
                            }
                          }));
          made.add(version);
        });
    made.forEach(versions::addFirst);
  }

  private void withdraw(String key, Taken taken) {
    Map<String, Map.Entry<String, Integer>> row = table.getOrDefault(key, new HashMap<>());
    if (row.values().stream().allMatch(cell -> cell.getValue() <= taken.last)) {
      if (row.values().removeIf(cell -> cell.getValue() >= taken.first)) {
        withdrawnIn.put(key, writes);
      }
    }
  }
}
