package io.saltload.internal.layout;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.Scans;
import io.saltload.internal.SeekingScanner;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.RowId;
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

  /** Creates a scope. Each id has a value for each id column; no id at all stands for any. */
  public RowScope(TimeWindow window, Collection<List<String>> ids) {
    this(window, ids, null);
  }

  private RowScope(TimeWindow window, Collection<List<String>> ids, @Nullable Set<String> erased) {
    this.erased = erased;
    this.window = window;
    this.ids = ids.stream().map(List::copyOf).collect(Collectors.toCollection(LinkedHashSet::new));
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
    return hasAnyId() ? this : new RowScope(window, List.of(), hashes());
  }

  private Set<String> hashes() {
    return erased != null ? erased : ids.stream().map(RowScope::hashOf).collect(toSet());
  }

  private static String hashOf(List<String> id) {
    return DigestUtils.sha256Hex(String.join("\n", id));
  }

  /** Returns whether both name one and the same id. */
  public boolean sharesIdWith(RowScope other) {
    return (isErased() || other.isErased())
        ? !Collections.disjoint(hashes(), other.hashes())
        : !Collections.disjoint(ids, other.ids);
  }

  /** Returns whether a key has one of its ids, at any time. */
  public boolean hasIdOf(KeyFormat format, byte[] key) {
    return erased != null
        ? erased.contains(hashOf(format.idOf(key)))
        : (ids.isEmpty() || ids.contains(format.idOf(key)));
  }

  /** Returns the ids; none if it has any, or they are erased. */
  public List<List<String>> ids() {
    return List.copyOf(ids);
  }

  /** Returns whether a key has such a time and id. */
  public boolean contains(KeyFormat format, byte[] key) {
    return window.contains(format.timeOf(key).orElse(Long.MIN_VALUE)) && hasIdOf(format, key);
  }

  /** Returns whether a row could lie in both scopes. */
  public boolean overlaps(RowScope other) {
    return window.overlaps(other.window) && (hasAnyId() || other.hasAnyId() || sharesIdWith(other));
  }

  /** Returns key ranges, in order, that hold all these rows and perhaps others. */
  public List<KeyRange> ranges(KeyLayout keys) {
    KeyFormat format = keys.format();
    IntStream buckets = IntStream.range(0, keys.buckets());
    if (format.groupsIds() && ids.isEmpty()) {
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
          ids.isEmpty() && !window.covers(TimeWindow.ALL)
              ? key -> leapFrom(key, format, scan.isReversed())
              : null);
    }
    if (!ids.isEmpty()) {
      Filter byId =
          new RowFilter(
              CompareOperator.EQUAL,
              new RegexStringComparator(
                  format.patternOf(ids.stream().map(RowId::of).collect(toList()))));
      scan.setFilter(scan.hasFilter() ? new FilterList(byId, scan.getFilter()) : byId);
    }
    return table.open(scan);
  }

  private byte @Nullable [] leapFrom(byte[] key, KeyFormat format, boolean reverse) {
    OptionalLong millis = format.timeOf(key);
    if (millis.isEmpty()) {
      return reverse ? key : KeyRange.after(key);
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
                : ", id " + ids.stream().map(id -> String.join("|", id)).collect(joining(", ")));
  }
}
