package io.saltload.export;

import io.saltload.internal.client.ScanQuery;
import io.saltload.write.TableOptions;

/** What the user said about an export. */
public final class ExportOptions {
  public enum FileFormat {
    PARQUET,
    JSONL
  }

  public final TableOptions table;
  public ScanQuery query = ScanQuery.all();
  public String out = "";
  public FileFormat format = FileFormat.PARQUET;

  /** Whether the query leaves no column out. */
  public boolean allColumns = true;

  public ExportOptions(TableOptions table) {
    this.table = table;
  }
}
