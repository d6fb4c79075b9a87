package io.saltload.write;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.ValueType;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.jspecify.annotations.Nullable;

/** What the user said about the table. What is null or empty was not said. */
public final class TableOptions {
  public static final int DEFAULT_REGIONS = 10;

  public final TableName name;
  public @Nullable Integer buckets;
  public @Nullable List<String> idColumns;
  public @Nullable KeyFormat keyOrder;
  public @Nullable String keyTemplate;

  /** That of a template's patterns of time. */
  public @Nullable ZoneId zone;

  /** Whether the template is for this load alone, which neither heeds nor stores a layout. */
  public boolean ignoresLayout;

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
  public boolean allowsOtherKeys;

  /**
   * What a new table takes over from the one that it is loaded from, unless other options say
   * otherwise.
   */
  public final Map<String, ValueType> inheritedTypes = new HashMap<>();

  public final Map<String, ColumnFamilyDescriptor> inheritedFamilies = new HashMap<>();

  public TableOptions(TableName name) {
    this.name = name;
  }

  /** Returns the stated template, in the stated zone or else in this one. */
  public Optional<KeyTemplate> template(ZoneId otherwise) {
    return Optional.ofNullable(keyTemplate)
        .map(text -> new KeyTemplate(text, zone != null ? zone : otherwise));
  }
}
