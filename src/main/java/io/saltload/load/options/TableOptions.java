package io.saltload.load.options;

import io.saltload.table.CellFormat;
import io.saltload.table.SplitPlan;
import io.saltload.table.ValueType;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What the user said about the table. What is null or empty was not said. */
public final class TableOptions {
  public static final int DEFAULT_REGIONS = 10;

  public final TableName name;
  public @Nullable Integer buckets;
  public @Nullable List<String> idColumns;
  public @Nullable CellFormat cells;

  /** By qualifier. */
  public Map<String, ValueType> types = Map.of();

  public boolean typesFromSchema;
  public @Nullable Integer regions;
  public @Nullable SplitPlan splits;

  /** Each as {@code NAME[:setting=value,...]}. */
  public List<String> families = List.of();

  public Map<String, String> familySettings = Map.of();
  public boolean noCreate;

  public TableOptions(TableName name) {
    this.name = name;
  }
}
