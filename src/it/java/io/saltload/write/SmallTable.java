package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.saltload.internal.key.ByteText;
import io.saltload.testing.At;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;

/**
 * A table of one region and two buckets, with its commands and what another client may do to it.
 */
final class SmallTable {
  static final String TIME = "2024-03-01T08:00:00Z";
  static final String DAY = "--from 2024-03-01 --to 2024-03-02";
  static final String BAD_RECORD = "never,z,0\n";
  static final byte[] FAMILY = {'d'};
  static final byte[] VALUE = {'v'};

  final String name = Mini.newTable();
  private final TableName tableName = TableName.valueOf(name);
  private final File folder;
  private int files;

  SmallTable(File folder) {
    this.folder = folder;
  }

  void create(String options) {
    run("create --id id --buckets 2 --regions 1 " + options).ok();
  }

  /** Returns a record at {@link #TIME} for each {@code id=value}, under a header. */
  static String csv(String... rows) {
    return Arrays.stream(rows)
        .map(row -> TIME + "," + row.replace('=', ',') + "\n")
        .collect(joining("", "t,id,v\n", ""));
  }

  URI file(String text) throws IOException {
    return Sample.write(folder, files++ + ".csv", text);
  }

  URI fileOf(String... rows) throws IOException {
    return file(csv(rows));
  }

  /** Returns the line that loads an input, for {@link #run}. */
  static String load(URI input) {
    return "load --time t --id id --input " + input;
  }

  /** Loads these rows, and returns the load's id. */
  String loaded(String... rows) throws IOException {
    return run(load(fileOf(rows))).ok().text("loadId");
  }

  Run run(String line) {
    return run(At.never(), line);
  }

  Run run(At moment, String line) {
    return Mini.run(moment, line + " --json --table " + name);
  }

  Run runForText(String line) {
    return Mini.run(line + " --table " + name);
  }

  void runAndKill(String moment, String line) {
    assertThatThrownBy(() -> run(At.dies(moment), line)).isInstanceOf(At.Death.class);
  }

  Run undo(String loadId) {
    return run("undo --load-id " + loadId);
  }

  Run verify(String loadId) {
    return run("verify --load-id " + loadId);
  }

  /** Returns what status says of the newest write. */
  JsonObject latestWrite() {
    return run("status").ok().json().getAsJsonArray("history").get(0).getAsJsonObject();
  }

  /** Returns the rows that a reader sees, as {@code id=value}, in any layout. */
  List<String> values() {
    return run("scan").ok().lines().stream()
        .filter(line -> line.has("key"))
        .map(row -> row.getAsJsonObject("cells"))
        .map(cells -> textOf(cells, "d:id") + "=" + textOf(cells, "d:v"))
        .sorted()
        .collect(toList());
  }

  private static String textOf(JsonObject cells, String column) {
    return cells.has(column) ? cells.get(column).getAsString() : "";
  }

  String key(String id) {
    return key(id, TIME);
  }

  String key(String id, String time) {
    return run("locate --at " + time + " --id-value " + id).ok().text("key");
  }

  byte[] row(String id) {
    return ByteText.parse(key(id));
  }

  /** Writes one cell of the first family as another client would. */
  void put(String key, String qualifier, long timestamp, String value) throws IOException {
    try (Table table = Mini.table(name)) {
      table.put(
          new Put(ByteText.parse(key))
              .addColumn(FAMILY, qualifier.getBytes(UTF_8), timestamp, value.getBytes(UTF_8)));
    }
  }

  /** Deletes as another client would. */
  void delete(Delete delete) throws IOException {
    try (Table table = Mini.table(name)) {
      table.delete(delete);
    }
  }

  void compact() throws IOException {
    Mini.HBASE.flush(tableName);
    Mini.HBASE.compact(tableName, true);
  }

  void setTtl(String family, int seconds) throws IOException {
    alter(family, settings -> settings.setTimeToLive(seconds));
  }

  void alter(String family, UnaryOperator<ColumnFamilyDescriptorBuilder> change)
      throws IOException {
    Admin admin = Mini.HBASE.getAdmin();
    admin.modifyColumnFamily(
        tableName,
        change
            .apply(
                ColumnFamilyDescriptorBuilder.newBuilder(
                    admin.getDescriptor(tableName).getColumnFamily(family.getBytes(UTF_8))))
            .build());
  }

  void dropFamily(String family) throws IOException {
    Mini.HBASE.getAdmin().deleteColumnFamily(tableName, family.getBytes(UTF_8));
  }

  void truncate() throws IOException {
    Mini.HBASE.truncateTable(tableName, true).close();
  }

  void snapshot() throws IOException {
    Mini.HBASE.getAdmin().snapshot(name, tableName);
  }

  void restoreSnapshot() throws IOException {
    Admin admin = Mini.HBASE.getAdmin();
    admin.disableTable(tableName);
    admin.restoreSnapshot(name, false);
    admin.enableTable(tableName);
  }

  void drop() throws IOException {
    Mini.HBASE.deleteTable(tableName);
  }
}
