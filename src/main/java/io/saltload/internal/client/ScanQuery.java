package io.saltload.internal.client;

import static io.saltload.SaltloadException.badOptions;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.saltload.internal.Argument;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which rows to read, and in which direction. Immutable: each method returns a changed copy. */
public final class ScanQuery {
  private static final Gson JSON = new GsonBuilder().disableHtmlEscaping().create();

  TimeWindow window = TimeWindow.ALL;
  List<List<String>> ids = List.of();
  List<String> columns = List.of();
  boolean reverse;
  boolean latest;
  boolean cached = true;
  boolean keysOnly;
  @Nullable List<Column> needed;
  KeyRange keys = KeyRange.ALL;
  byte @Nullable [] after;
  long limit = Long.MAX_VALUE;

  private ScanQuery() {}

  /** Returns the query for every row: oldest first, or in an id-first table by id and then time. */
  public static ScanQuery all() {
    return new ScanQuery();
  }

  /** Keeps rows at or after this time. */
  public ScanQuery from(Instant time) {
    return with(copy -> copy.window = new TimeWindow(millis(time), window.to()));
  }

  /** Keeps rows before this time. */
  public ScanQuery to(Instant time) {
    return with(copy -> copy.window = new TimeWindow(window.from(), millis(time)));
  }

  /**
   * Keeps rows with this id, one value for each id column, or an empty one for any. Further calls
   * add other ids.
   */
  public ScanQuery id(String... values) {
    List<List<String>> all = new ArrayList<>(ids);
    all.add(List.of(values));
    return with(copy -> copy.ids = all);
  }

  /** Keeps these columns, in any letter case, and the rows that have one of them. */
  public ScanQuery columns(String... names) {
    return with(copy -> copy.columns = List.of(names));
  }

  /** Lets the servers leave out all other columns, and keeps every row. */
  public ScanQuery needing(List<Column> only) {
    return with(copy -> copy.needed = List.copyOf(only));
  }

  /** Keeps only the newest of each id's rows that the other conditions keep. */
  public ScanQuery latest() {
    return with(copy -> copy.latest = true);
  }

  /** Keeps rows whose keys lie in a range, such as one of {@link SaltedRows#parts}. */
  public ScanQuery within(KeyRange range) {
    return with(copy -> copy.keys = keys.intersect(range));
  }

  /** Keeps rows that are read only once from pushing others out of the servers' block cache. */
  public ScanQuery uncached() {
    return with(copy -> copy.cached = false);
  }

  /** Reads in the opposite order. */
  public ScanQuery reverse() {
    return with(copy -> copy.reverse = true);
  }

  /** Starts after the row with this key, as {@link DecodedRow#key} prints it. */
  public ScanQuery after(String cursor) {
    if (cursor.isEmpty()) {
      throw badOptions(
          "Cannot page, as %s is empty; pass the last key of the page before", Argument.CURSOR);
    }
    return with(copy -> copy.after = ByteText.parse(cursor));
  }

  /** Stops after this many rows. */
  public ScanQuery limit(long rows) {
    if (rows < 1) {
      throw new IllegalArgumentException("A limit must be at least 1, not " + rows);
    }
    return with(copy -> copy.limit = rows);
  }

  /** Returns the query for the keys of all rows that the latest are chosen from. */
  ScanQuery everyKey() {
    return with(
        copy -> {
          copy.latest = false;
          copy.reverse = false;
          copy.after = null;
          copy.limit = Long.MAX_VALUE;
          copy.keysOnly = columns.isEmpty();
        });
  }

  RowScope scope() {
    return new RowScope(window, ids);
  }

  /** Returns the query that {@link #toString} gave this text for. */
  public static ScanQuery parse(String text) {
    return JSON.fromJson(text, ScanQuery.class);
  }

  @Override
  public String toString() {
    return JSON.toJson(this);
  }

  private static long millis(Instant time) {
    if (time.isBefore(Instant.ofEpochMilli(TimeWindow.ALL.from()))) {
      return TimeWindow.ALL.from();
    }
    return time.isAfter(Instant.ofEpochMilli(TimeWindow.ALL.to()))
        ? TimeWindow.ALL.to()
        : time.toEpochMilli();
  }

  private ScanQuery with(Consumer<ScanQuery> change) {
    ScanQuery copy = new ScanQuery();
    copy.window = window;
    copy.ids = ids;
    copy.columns = columns;
    copy.reverse = reverse;
    copy.latest = latest;
    copy.cached = cached;
    copy.keysOnly = keysOnly;
    copy.needed = needed;
    copy.keys = keys;
    copy.after = after;
    copy.limit = limit;
    change.accept(copy);
    return copy;
  }
}
