package io.saltload.source.text;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the fields of a delimited record are set apart. */
public final class Dialect {
  final char delimiter;
  final boolean quotes;

  Dialect(char delimiter, boolean quotes) {
    this.delimiter = delimiter;
    this.quotes = quotes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dialect
        && delimiter == ((Dialect) other).delimiter
        && quotes == ((Dialect) other).quotes;
  }

  @Override
  public int hashCode() {
    return Objects.hash(delimiter, quotes);
  }
}
