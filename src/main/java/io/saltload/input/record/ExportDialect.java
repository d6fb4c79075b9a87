package io.saltload.input.record;

/** The tools whose way of writing delimited text is known. */
public enum ExportDialect {
  /** No escapes, and so no warning about backslashes. */
  PLAIN,
  SPARK,
  POSTGRES,
  MYSQL,
  HIVE
}
