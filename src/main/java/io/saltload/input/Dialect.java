package io.saltload.input;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the records of one file are written. Files that agree share one. */
public final class Dialect {
  static final Dialect JSON_LINES = new Dialect(true, '\n', false, List.of());

  public final boolean json;
  public final char delimiter;
  public final boolean quotes;

  /** The trimmed column names; none for JSON Lines, where each record has its own. */
  public final List<String> names;

  Dialect(boolean json, char delimiter, boolean quotes, List<String> names) {
    this.json = json;
    this.delimiter = delimiter;
    this.quotes = quotes;
    this.names = List.copyOf(names);
  }

  Dialect withNames(List<String> newNames) {
    return new Dialect(json, delimiter, quotes, newNames);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Dialect)) {
      return false;
    }
    Dialect that = (Dialect) other;
    return json == that.json
        && delimiter == that.delimiter
        && quotes == that.quotes
        && names.equals(that.names);
  }

  @Override
  public int hashCode() {
    return Objects.hash(json, delimiter, quotes, names);
  }
}
