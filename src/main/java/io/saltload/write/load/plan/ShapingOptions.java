package io.saltload.write.load.plan;

import io.saltload.build.rows.RowOptions;
import io.saltload.input.record.InputOptions;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.job.Json;
import io.saltload.write.TableOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** The options that decide which rows a load makes, by the names that its hash knows them by. */
final class ShapingOptions {
  static final Map<String, @Nullable Object> DEFAULTS =
      of(new LoadOptions(new TableOptions(TableName.valueOf("any"))));

  private ShapingOptions() {}

  /** A value is hashed by its text, which must stay the same from release to release. */
  static Map<String, @Nullable Object> of(LoadOptions options) {
    InputOptions input = options.input;
    RowOptions rows = options.rows;
    Map<String, @Nullable Object> named = new HashMap<>();
    named.put("format", input.format);
    named.put("delimiter", input.delimiter);
    named.put("quotes", input.quotes);
    named.put("encoding", input.encoding);
    named.put("skip-lines", input.skipLines);
    named.put("null", input.nullText);
    named.put("zone", input.zone);
    named.put("field-names", input.fieldNames);
    named.put("time", input.timeColumns);
    named.put("time-format", input.timeFormats);
    named.put("family", rows.family);
    named.put("skip-empty-cells", rows.skipEmptyCells);
    named.put("on-conflict", rows.onConflict);
    named.put("from", rows.window.from());
    named.put("to", rows.window.to());
    named.put("replace", options.replace);
    named.put("id-value", Json.write(rows.idValues));
    named.put("where", Json.write(rows.where));
    named.put("importtsv", input.isImportTsv);
    named.put("dialect", input.dialect);
    named.put("comment", input.comment);
    named.put("trim", input.trim);
    named.put("records", input.records);
    named.put("dst", input.dst);
    named.put(
        "duplicates",
        rows.duplicates == RowOptions.usualDuplicates(input) ? null : rows.duplicates);
    named.put("skip-after-header", input.skipAfterHeader);
    named.put("skip-footer", input.skipFooter);
    named.put("line-pattern", input.linePattern);
    named.put("key-pattern", input.keyPattern);
    named.put("century-start", input.centuryStart);
    named.put(
        "types",
        options.table.typesFromSchema
            ? "schema"
            : ColumnTypes.NONE.with(options.table.types).toString());
    return named;
  }
}
