package io.saltload.input.record;

/** The tools whose way of writing delimited text is known. */
public enum ExportDialect {
  /** No escapes, whatever the backslashes look like. */
  PLAIN,
  SPARK,
  POSTGRES,
  MYSQL,
  HIVE
}
