package io.saltload.input.source;

/** What a record's backslashes say of its file, when no dialect has been named. */
public enum Backslashes {
  NONE,
  /** No tool would have escaped it so. */
  PLAIN,
  /** They may be escapes, unless another record is plain. */
  DOUBTFUL,
  /** They are the marks of a tool that escapes. */
  ESCAPES
}
