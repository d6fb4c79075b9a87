package io.saltload.input;

/** A file format. */
public enum Format {
  CSV,
  TSV,
  JSONL
}
