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

/** What an export's tasks need to know of its rows and their table. */
final class ExportSpec {
  final ExportQuery query;
  final String family;
  final List<String> idColumns;
  final ColumnTypes types;
  final boolean allColumns;

  /** Only for Parquet, once the rows have been surveyed. */
  @Nullable Survey survey;

  ExportSpec(ExportOptions options, TableDescriptor descriptor) {
    TableLayout layout = TableLayout.of(descriptor, options.table.buckets, List.of());
    query = new ExportQuery(options);
    family = FamilySettings.defaultIn(descriptor);
    layout.keys().requireSalted("export");
    idColumns = layout.keys().idColumns();
    types = layout.cells().types();
    allColumns = options.allColumns;
  }

  /** Creates a task's file. */
  RowFile create(FileSystem fs, Path folder, int part) throws IOException {
    // A checksum file beside it would make the file unreadable once it is edited.
    FileSystem plain =
        fs instanceof ChecksumFileSystem ? ((ChecksumFileSystem) fs).getRawFileSystem() : fs;
    String name =
        String.format(
            Locale.ROOT, "part-%05d.saltload.%s", part, survey == null ? "jsonl" : "parquet");
    FSDataOutputStream out = plain.create(new Path(folder, name));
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
      Stream<String> typed =
          types.typed().entrySet().stream()
              .map(type -> type.getKey() + "=" + type.getValue().word());
      words.addAll(List.of("--types", list(typed)));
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
