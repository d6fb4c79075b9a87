package io.saltload.internal.layout;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.Scans;
import io.saltload.internal.SeekingScanner;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.RowId;
import io.saltload.internal.key.SaltedFormat;
import io.saltload.internal.key.TimeWindow;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.jspecify.annotations.Nullable;

/** The rows in a window of time that have one of some ids, or any id. Immutable. */
public final class RowScope {
  private final TimeWindow window;
  private final Set<List<String>> ids;

  /** Null, or else hashes that stand for all its ids, since one of them must no longer be shown. */
  private final @Nullable Set<String> erased;

  /**
   * Null if all ids are whole. Else, for each kind of id, the columns in which it has any value.
   */
  private final @Nullable Set<Set<Integer>> gaps;

  /**
   * Creates a scope. Each id has a value for each id column; an empty value stands for any, and so
   * does no id at all.
   */
  public RowScope(TimeWindow window, Collection<List<String>> ids) {
    this(window, ids, null, null);
  }

  private RowScope(
      TimeWindow window,
      Collection<List<String>> ids,
      @Nullable Set<String> erased,
      @Nullable Set<Set<Integer>> gaps) {
    this.erased = erased;
    this.window = window;
    this.ids = ids.stream().map(List::copyOf).collect(Collectors.toCollection(LinkedHashSet::new));
    Set<Set<Integer>> found =
        ids.stream()
            .map(
                id ->
                    IntStream.range(0, id.size())
                        .filter(i -> id.get(i).isEmpty())
                        .boxed()
                        .collect(toSet()))
            .collect(toSet());
    this.gaps = erased != null ? gaps : found.stream().allMatch(Set::isEmpty) ? null : found;
  }

  /**
   * Returns the ids that meet conditions of the form {@code COLUMN=VALUE}: one for each column that
   * they name.
   *
   * @throws IllegalArgumentException if one has another form, or names no id column
   */
  public static List<List<String>> idsWhere(List<String> idColumns, List<String> conditions) {
    List<Set<String>> values =
        idColumns.stream().<Set<String>>map(column -> new LinkedHashSet<>()).collect(toList());
    for (String condition : conditions) {
      String[] sides = condition.split("=", 2);
      int column =
          IntStream.range(0, idColumns.size())
              .filter(i -> sides.length == 2 && idColumns.get(i).equalsIgnoreCase(sides[0].strip()))
              .findFirst()
              .orElseThrow(
                  () -> new IllegalArgumentException("it must start with an id column and ="));
      // Refuses what no id can hold.
      RowId.of(List.of(sides[1]));
      values.get(column).add(sides[1]);
    }
    List<List<String>> ids = conditions.isEmpty() ? List.of() : List.of(List.of());
    for (Set<String> ofColumn : values) {
      ids =
          ids.stream()
              .flatMap(
                  id ->
                      (ofColumn.isEmpty() ? Set.of("") : ofColumn)
                          .stream()
                              .map(
                                  value ->
                                      Stream.concat(id.stream(), Stream.of(value))
                                          .collect(toList())))
              .collect(toList());
    }
    return ids;
  }

  /** Returns the scope of every id in a window. */
  public static RowScope of(TimeWindow window) {
    return new RowScope(window, List.of());
  }

  /** Returns the times. */
  public TimeWindow window() {
    return window;
  }

  /** Returns whether it has the rows of every id. */
  public boolean hasAnyId() {
    return ids.isEmpty() && erased == null;
  }

  /** Returns whether it knows its ids only by their hashes. */
  public boolean isErased() {
    return erased != null;
  }

  /** Returns the same scope, knowing its ids only by their hashes. */
  public RowScope erased() {
    return hasAnyId() ? this : new RowScope(window, List.of(), hashes(), gaps);
  }

  /** Returns a hash of each of its ids. */
  public Set<String> hashes() {
    return erased != null ? erased : ids.stream().map(RowScope::hashOf).collect(toSet());
  }

  private static String hashOf(List<String> id) {
    return DigestUtils.sha256Hex(String.join("\n", id));
  }

  /** Returns, for each kind of its ids, the columns in which that has any value. */
  public Set<Set<Integer>> gaps() {
    return gaps != null ? gaps : Set.of(Set.of());
  }

  /** Returns the hash of an id that has any value in some columns. */
  public static String hashOf(List<String> id, Set<Integer> gaps) {
    return hashOf(opened(id, gaps));
  }

  private static List<String> opened(List<String> id, Set<Integer> gaps) {
    return IntStream.range(0, id.size())
        .mapToObj(i -> gaps.contains(i) ? "" : id.get(i))
        .collect(toList());
  }

  /** Returns whether both name one and the same id, or may. */
  public boolean sharesIdWith(RowScope other) {
    if ((gaps != null || other.gaps != null) && !hasAnyId() && !other.hasAnyId()) {
      return isErased()
          || other.isErased()
          || ids.stream()
              .anyMatch(id -> other.ids.stream().anyMatch(another -> agree(id, another)));
    }
    return (isErased() || other.isErased())
        ? !Collections.disjoint(hashes(), other.hashes())
        : !Collections.disjoint(ids, other.ids);
  }

  private static boolean agree(List<String> one, List<String> other) {
    return one.size() == other.size()
        && IntStream.range(0, one.size())
            .allMatch(
                i ->
                    one.get(i).isEmpty()
                        || other.get(i).isEmpty()
                        || one.get(i).equals(other.get(i)));
  }

  /** Returns whether a key has one of its ids, at any time. */
  public boolean hasIdOf(KeyFormat format, byte[] key) {
    if (hasAnyId()) {
      return true;
    }
    List<String> id = format.idOf(key);
    return gaps == null ? has(id) : gaps.stream().anyMatch(open -> has(opened(id, open)));
  }

  private boolean has(List<String> id) {
    return erased != null ? erased.contains(hashOf(id)) : ids.contains(id);
  }

  /** Returns the ids; none if it has any, or they are erased. */
  public List<List<String>> ids() {
    return List.copyOf(ids);
  }

  /** Returns whether a key has such a time and id. */
  public boolean contains(KeyFormat format, byte[] key) {
    return window.mayHold(format, key) && hasIdOf(format, key);
  }

  /** Returns whether a row could lie in both scopes. */
  public boolean overlaps(RowScope other) {
    return window.overlaps(other.window) && (hasAnyId() || other.hasAnyId() || sharesIdWith(other));
  }

  /** Returns key ranges, in order, that hold all these rows and perhaps others. */
  public List<KeyRange> ranges(KeyLayout keys) {
    if (keys.template().isPresent()) {
      return List.of(KeyRange.ALL);
    }
    SaltedFormat format = (SaltedFormat) keys.format();
    IntStream buckets = IntStream.range(0, keys.buckets());
    if (format.groupsIds() && (ids.isEmpty() || gaps != null)) {
      return buckets.mapToObj(KeyRange::ofBucket).collect(toList());
    }
    // A key of each run of rows that are in time order: an id's, or else a bucket's.
    Stream<byte[]> runs =
        format.groupsIds()
            ? ids.stream().map(id -> keys.key(0, id)).sorted(Arrays::compareUnsigned)
            : buckets.mapToObj(KeyLayout::bucketStart);
    return runs.map(
            key -> new KeyRange(format.bound(key, window.from()), format.bound(key, window.to())))
        .collect(toList());
  }

  /**
   * Opens a scan of one of those ranges, or of part of one, that leaves the other rows out. Where
   * the ids are erased, it goes by time alone.
   */
  public ResultScanner open(Scans table, Scan scan, KeyFormat format) throws IOException {
    if (format.groupsIds()) {
      return SeekingScanner.open(
          table,
          scan,
          gaps != null || (ids.isEmpty() && !window.covers(TimeWindow.ALL))
              ? key -> leapFrom(key, (SaltedFormat) format, scan.isReversed())
              : null);
    }
    if (!ids.isEmpty()) {
      Filter byId =
          new RowFilter(
              CompareOperator.EQUAL,
              new RegexStringComparator(
                  ((SaltedFormat) format)
                      .patternOf(ids.stream().map(RowId::patternOf).collect(joining("|")))));
      scan.setFilter(scan.hasFilter() ? new FilterList(byId, scan.getFilter()) : byId);
    }
    return table.open(scan);
  }

  private byte @Nullable [] leapFrom(byte[] key, SaltedFormat format, boolean reverse) {
    OptionalLong millis = format.timeOf(key);
    if (millis.isEmpty()) {
      return reverse ? key : KeyRange.after(key);
    }
    if (gaps != null && !hasIdOf(format, key)) {
      return format.bound(key, reverse ? TimeWindow.ALL.from() : TimeWindow.ALL.to());
    }
    if (millis.getAsLong() < window.from()) {
      return format.bound(key, reverse ? TimeWindow.ALL.from() : window.from());
    }
    return millis.getAsLong() < window.to()
        ? null
        : format.bound(key, reverse ? window.to() : TimeWindow.ALL.to());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowScope
        && window.equals(((RowScope) other).window)
        && ids.equals(((RowScope) other).ids)
        && Objects.equals(erased, ((RowScope) other).erased);
  }

  @Override
  public int hashCode() {
    return Objects.hash(window, ids);
  }

  @Override
  public String toString() {
    return window
        + (isErased()
            ? ", id erased"
            : ids.isEmpty()
                ? ""
                : ", id "
                    + ids.stream()
                        .map(
                            id ->
                                id.stream()
                                    .map(value -> value.isEmpty() ? "*" : value)
                                    .collect(joining("|")))
                        .collect(joining(", ")));
  }
}
