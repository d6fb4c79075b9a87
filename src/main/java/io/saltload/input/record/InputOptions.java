package io.saltload.input.record;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the user said that files are to be read. What is null is worked out for each file. */
public final class InputOptions {
  public static final char HIVE_DELIMITER = 1;
  public static final String BACKSLASH_HINT =
      "If a backslash is an escape in this file, pass the tool that wrote it: --dialect spark,"
          + " --dialect postgres, --dialect mysql or --dialect hive";

  public @Nullable Format format;
  public @Nullable ExportDialect dialect;
  public @Nullable Character delimiter;
  public @Nullable Boolean quotes;
  public String encoding = "UTF-8";
  public List<String> fieldNames = List.of();
  public int skipLines;
  public int skipAfterHeader;
  public int skipFooter;
  public @Nullable String comment;

  /** Null leaves it to each file's header. */
  public @Nullable Boolean trim;

  public @Nullable String records;
  public @Nullable String linePattern;
  public @Nullable String keyPattern;
  public @Nullable String nullText;
  public List<String> timeColumns = List.of();

  /** For a load without a time: the columns of its keys. */
  public List<String> keyColumns = List.of();

  /** Whether lines are cut at the delimiter and nothing else, as bytes. */
  public boolean isImportTsv;

  public List<String> timeFormats = List.of();
  public String zone = "Z";
  public boolean statesZone;
  public @Nullable Dst dst;
  public @Nullable Integer centuryStart;

  /** Returns the names that every header and record has, by which those are found. */
  public List<String> landmarks() {
    return timeColumns.isEmpty() ? keyColumns : timeColumns;
  }

  public boolean isDatabaseDialect() {
    return dialect == ExportDialect.POSTGRES
        || dialect == ExportDialect.MYSQL
        || dialect == ExportDialect.HIVE;
  }

  /**
   * Returns the delimiter that was given, or else the dialect's. Spark's is as often chosen as not.
   */
  public Optional<Character> statedDelimiter() {
    return delimiter != null || !isDatabaseDialect()
        ? Optional.ofNullable(delimiter)
        : Optional.of(
            format == Format.CSV
                ? ','
                : dialect == ExportDialect.HIVE && format != Format.TSV ? HIVE_DELIMITER : '\t');
  }

  public boolean isSurelyText() {
    return format != null && !format.isColumnar();
  }
}
