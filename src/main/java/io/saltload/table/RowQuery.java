package io.saltload.table;

import io.saltload.internal.client.ScanQuery;
import java.time.Instant;
import java.util.List;

/** Which rows to read, and in which direction. Immutable: each method returns a changed copy. */
public final class RowQuery {
  final ScanQuery query;

  private RowQuery(ScanQuery query) {
    this.query = query;
  }

  /** Returns the query for every row: oldest first, or in an id-first table by id and then time. */
  public static RowQuery all() {
    return new RowQuery(ScanQuery.all());
  }

  /** Keeps rows at or after this time. */
  public RowQuery from(Instant time) {
    return new RowQuery(query.from(time));
  }

  /** Keeps rows before this time. */
  public RowQuery to(Instant time) {
    return new RowQuery(query.to(time));
  }

  /** Keeps rows with this id, one value for each id column. Further calls add other ids. */
  public RowQuery id(String... values) {
    // Inside, an empty value stands for any.
    if (List.of(values).contains("")) {
      throw new IllegalArgumentException("an id value cannot be empty");
    }
    return new RowQuery(query.id(values));
  }

  /** Keeps these columns, in any letter case, and the rows that have one of them. */
  public RowQuery columns(String... names) {
    return new RowQuery(query.columns(names));
  }

  /** Keeps only the newest of each id's rows that the other conditions keep. */
  public RowQuery latest() {
    return new RowQuery(query.latest());
  }

  /** Keeps rows that are read only once from pushing others out of the servers' block cache. */
  public RowQuery uncached() {
    return new RowQuery(query.uncached());
  }

  /** Reads in the opposite order. */
  public RowQuery reverse() {
    return new RowQuery(query.reverse());
  }

  /** Starts after the row with this key, as {@link TableRow#key} or {@link Page#next} gave it. */
  public RowQuery after(String cursor) {
    return new RowQuery(query.after(cursor));
  }

  /** Stops after this many rows. */
  public RowQuery limit(long rows) {
    return new RowQuery(query.limit(rows));
  }

  /** Returns the query that {@link #toString} gave this text for. */
  public static RowQuery parse(String text) {
    return new RowQuery(ScanQuery.parse(text));
  }

  @Override
  public String toString() {
    return query.toString();
  }
}
