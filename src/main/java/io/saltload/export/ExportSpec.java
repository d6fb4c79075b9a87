package io.saltload.export;

import static java.util.stream.Collectors.joining;

import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.TableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What an export's tasks need to know of the table. */
final class ExportSpec {
  final String family;
  final List<String> idColumns;
  final ColumnTypes types;
  final boolean allColumns;

  /** Only for Parquet. */
  private final @Nullable Survey survey;

  ExportSpec(TableDescriptor descriptor, TableLayout layout, boolean allColumns) {
    this(
        FamilySettings.defaultIn(descriptor),
        layout.keys().idColumns(),
        layout.cells().types(),
        allColumns,
        null);
  }

  private ExportSpec(
      String family,
      List<String> idColumns,
      ColumnTypes types,
      boolean allColumns,
      @Nullable Survey survey) {
    this.family = family;
    this.idColumns = idColumns;
    this.types = types;
    this.allColumns = allColumns;
    this.survey = survey;
  }

  ExportSpec with(Survey found) {
    return new ExportSpec(family, idColumns, types, allColumns, found);
  }

  /** Creates a task's file. */
  RowFile create(FileSystem fs, Path folder, int part) throws IOException {
    // A checksum file beside it would make the file unreadable once it is edited.
    FileSystem plain =
        fs instanceof ChecksumFileSystem ? ((ChecksumFileSystem) fs).getRawFileSystem() : fs;
    FSDataOutputStream out =
        plain.create(
            new Path(
                folder,
                String.format(
                    Locale.ROOT,
                    "part-%05d.saltload.%s",
                    part,
                    survey == null ? "jsonl" : "parquet")));
    return survey == null
        ? new JsonLinesFile(out, new ExportRecords(this))
        : new ParquetFile(out, new ExportRecords(this), new ParquetColumns(this, survey));
  }

  List<String> loadOptions(TableDescriptor descriptor) {
    List<String> words = new ArrayList<>(List.of("--time", OwnColumns.TIME));
    if (!idColumns.isEmpty()) {
      words.addAll(List.of("--id", list(new RowRecords(family, idColumns).idNames().stream())));
    }
    if (!types.typed().isEmpty()) {
      words.addAll(
          List.of(
              "--types",
              list(
                  types.typed().entrySet().stream()
                      .map(typed -> typed.getKey() + "=" + typed.getValue().word()))));
    }
    if (descriptor.getColumnFamilyCount() > 1 || !family.equals(FamilySettings.DEFAULT)) {
      Stream.concat(
              Stream.of(family), descriptor.getColumnFamilyNames().stream().map(ByteText::print))
          .distinct()
          .forEach(name -> words.addAll(List.of("--family", name)));
    }
    return words;
  }

  private static String list(Stream<String> items) {
    return items.map(item -> item.replace(",", "\\,")).collect(joining(","));
  }
}
