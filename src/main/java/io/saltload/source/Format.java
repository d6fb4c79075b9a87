package io.saltload.source;

/** A file format. */
public enum Format {
  CSV,
  TSV,
  JSONL
}
