package io.saltload.input.record;

/** A file format. */
public enum Format {
  CSV,
  TSV,
  JSONL,
  JSON,
  PARQUET,
  ORC,
  AVRO;

  public boolean isColumnar() {
    return this == PARQUET || this == ORC || this == AVRO;
  }
}
