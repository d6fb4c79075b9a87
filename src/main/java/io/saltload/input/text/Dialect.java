package io.saltload.input.text;

import io.saltload.input.record.ExportDialect;
import io.saltload.input.record.InputOptions;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the fields of a delimited record are set apart. */
final class Dialect {
  /** What a backslash does. */
  enum Escapes {
    NONE,
    SPARK,
    POSTGRES,
    MYSQL
  }

  /** Every line break ends a record, whatever the quotes and escapes. */
  static final Dialect LINES = new Dialect(',', false, Escapes.NONE, false);

  final char delimiter;
  final boolean quotes;
  final Escapes escapes;

  /** Whether spaces around a field, outside its quotes, are no part of it. */
  final boolean trims;

  /** Whether a line that starts with # is a directive, as in a log with a #Fields line. */
  final boolean hasDirectives;

  Dialect(char delimiter, boolean quotes, Escapes escapes, boolean trims) {
    this(delimiter, quotes, escapes, trims, false);
  }

  private Dialect(
      char delimiter, boolean quotes, Escapes escapes, boolean trims, boolean hasDirectives) {
    this.hasDirectives = hasDirectives;
    this.delimiter = delimiter;
    this.quotes = quotes;
    this.escapes = escapes;
    this.trims = trims;
  }

  static Dialect of(InputOptions options, char delimiter) {
    Escapes escapes =
        options.dialect == null
            ? Escapes.NONE
            : Map.of(
                    ExportDialect.SPARK,
                    Escapes.SPARK,
                    ExportDialect.POSTGRES,
                    Escapes.POSTGRES,
                    ExportDialect.MYSQL,
                    Escapes.MYSQL)
                .getOrDefault(options.dialect, Escapes.NONE);
    // Hive, whose delimiter that is, never quotes.
    boolean usuallyQuotes =
        options.dialect == ExportDialect.SPARK
            || (delimiter != InputOptions.HIVE_DELIMITER && !options.isDatabaseDialect());
    return new Dialect(
        delimiter,
        Objects.requireNonNullElse(options.quotes, usuallyQuotes),
        escapes,
        Boolean.TRUE.equals(options.trim));
  }

  Dialect trimming() {
    return new Dialect(delimiter, quotes, escapes, true, hasDirectives);
  }

  Dialect withDirectives() {
    return new Dialect(delimiter, quotes, escapes, trims, true);
  }

  boolean escapes(boolean inQuotes) {
    return escapes != Escapes.NONE && (inQuotes || escapes != Escapes.SPARK);
  }

  boolean isPadding(int c) {
    return trims && c != delimiter && (c == ' ' || c == '\t');
  }

  /** MySQL writes a carriage return in a value as it is. */
  boolean endsLineAtLoneReturn() {
    return escapes != Escapes.MYSQL;
  }

  FieldSplitter splitter() {
    return escapes == Escapes.NONE && !trims
        ? new StandardSplitter(this)
        : new EscapingSplitter(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dialect
        && delimiter == ((Dialect) other).delimiter
        && quotes == ((Dialect) other).quotes
        && escapes == ((Dialect) other).escapes
        && trims == ((Dialect) other).trims
        && hasDirectives == ((Dialect) other).hasDirectives;
  }

  @Override
  public int hashCode() {
    return Objects.hash(delimiter, quotes, escapes, trims);
  }
}
