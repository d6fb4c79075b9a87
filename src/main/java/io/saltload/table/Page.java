package io.saltload.table;

import java.util.List;
import java.util.Optional;

/** One page of rows, and the cursor for the next. */
public final class Page {
  private final List<TableRow> rows;
  private final boolean more;

  Page(List<TableRow> rows, boolean more) {
    this.rows = List.copyOf(rows);
    this.more = more;
  }

  /** Returns the rows: exactly as many as were asked for, unless this is the last page. */
  public List<TableRow> rows() {
    return rows;
  }

  /** Returns the cursor to pass to {@link RowQuery#after}, or nothing on the last page. */
  public Optional<String> next() {
    return more ? Optional.of(rows.get(rows.size() - 1).key()) : Optional.empty();
  }
}
