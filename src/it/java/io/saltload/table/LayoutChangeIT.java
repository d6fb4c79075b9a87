package io.saltload.table;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table stays open while commands change its layout. */
class LayoutChangeIT {
  private static final Instant DAY = Instant.ofEpochMilli(Sample.START);

  /** Eight bytes, which a reader could take for a double. */
  private static final String PRESSURE = "1013.250";

  private final String name = Mini.newTable();
  @TempDir File folder;

  private SaltedTable create(String options) throws IOException {
    Mini.run("create --table % --regions 1 " + options, name).ok();
    return open();
  }

  private SaltedTable open() throws IOException {
    return SaltedTable.open(Mini.connection(), name);
  }

  /** Loads a row of the id "loaded", a day after the others. */
  private Run loadTyped() throws IOException {
    URI file = Sample.write(folder, "a.csv", "t,id,w\n2024-01-02,loaded,2.5\n");
    return Mini.load(name, file, "--types w=double").ok();
  }

  private static List<String> values(Stream<TableRow> rows) {
    try (rows) {
      return rows.map(row -> row.text("w").orElse("none")).collect(toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"columns", "packed"})
  void eachCallGoesByATypeThatALoadHasAdded(String cells) throws IOException {
    try (SaltedTable putting = create("--id id --buckets 4 --cells " + cells);
        SaltedTable refusing = open();
        SaltedTable getting = open();
        SaltedTable scanning = open();
        SaltedTable paging = open()) {
      loadTyped();
      putting.put(NewRow.at(DAY, "put").set("w", PRESSURE));
      assertThatThrownBy(() -> refusing.put(NewRow.at(DAY, "bad").set("w", "high")))
          .isInstanceOf(IllegalArgumentException.class);
      assertThat(getting.get(DAY, "put").orElseThrow().text("w")).hasValue("1013.25");
      assertThat(values(scanning.scan(RowQuery.all()))).containsExactly("1013.25", "2.5");
      assertThat(values(paging.page(RowQuery.all().latest(), 5).rows().stream()))
          .containsExactly("1013.25", "2.5");
    }
  }

  @Test
  void eachCallGoesWithoutATypeThatWasDropped() throws IOException {
    try (SaltedTable putting = create("--id id --buckets 4 --types w=double");
        SaltedTable getting = open();
        SaltedTable scanning = open();
        Admin admin = Mini.connection().getAdmin()) {
      TableDescriptor typed = admin.getDescriptor(TableName.valueOf(name));
      admin.modifyTable(
          TableLayout.storedIn(typed)
              .orElseThrow()
              .withTypes(Map.of("w", ValueType.STRING))
              .storeIn(typed));
      putting.put(NewRow.at(DAY, "put").set("w", PRESSURE));
      assertThat(getting.get(DAY, "put").orElseThrow().text("w")).hasValue(PRESSURE);
      assertThat(values(scanning.scan(RowQuery.all()))).containsExactly(PRESSURE);
    }
  }

  /** The rows are more than a scan reads ahead, so it meets the loaded one. */
  @Test
  void aScanUnderWayGoesOnByTheNewTypeAndGivesEachRowOnce() throws IOException {
    try (SaltedTable table = create("--id id --buckets 1")) {
      List<String> keys = table.put(manyRows());
      List<TableRow> read = new ArrayList<>();
      try (Stream<TableRow> scan = table.scan(RowQuery.all())) {
        Iterator<TableRow> rows = scan.iterator();
        read.add(rows.next());
        loadTyped();
        rows.forEachRemaining(read::add);
      }
      assertThat(read.remove(keys.size()).text("w")).hasValue("2.5");
      assertThat(read).extracting(TableRow::key).isEqualTo(keys);
    }
  }

  private static List<NewRow> manyRows() {
    return IntStream.range(0, 3000)
        .mapToObj(i -> NewRow.at(DAY.plusMillis(i), "put").set("v", i))
        .collect(toList());
  }

  @Test
  void eachCallGoesByTheIdColumnsThatAnEmptyTableWasGiven() throws IOException {
    try (SaltedTable putting = create("--buckets 4");
        SaltedTable getting = open();
        SaltedTable scanning = open()) {
      URI file = Sample.write(folder, "a.csv", "t,site,id,w\n2024-01-01,north,a,1\n");
      Mini.run("load --table % --input % --time t --id site,id", name, file).ok();
      assertThatThrownBy(() -> putting.put(NewRow.at(DAY).set("w", "2")))
          .isInstanceOf(SaltloadException.class)
          .hasMessageContaining("made of site, id");
      putting.put(NewRow.at(DAY, "south", "a").set("w", "3"));
      assertThat(getting.get(DAY, "north", "a").orElseThrow().text("w")).hasValue("1");
      assertThat(values(scanning.scan(RowQuery.all().latest().id("south", "a"))))
          .containsExactly("3");
    }
  }

  @Test
  void aTableThatIsMadeAnewIsReadByItsNewKeysButEndsAScanUnderWay() throws IOException {
    try (SaltedTable putting = create("--id id --buckets 1");
        SaltedTable getting = open();
        Admin admin = Mini.connection().getAdmin()) {
      putting.put(manyRows());
      try (Stream<TableRow> scan = putting.scan(RowQuery.all())) {
        Iterator<TableRow> rows = scan.iterator();
        rows.next();
        admin.disableTable(TableName.valueOf(name));
        admin.deleteTable(TableName.valueOf(name));
        create("--id id --buckets 7 --key-order id-first").close();
        assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
            .isInstanceOf(UncheckedIOException.class);
      }
      assertThat(putting.put(NewRow.at(DAY, "a").set("w", "1"))).endsWith("-a|" + Sample.START);
      assertThat(getting.get(DAY, "a").orElseThrow().text("w")).hasValue("1");
    }
  }
}
