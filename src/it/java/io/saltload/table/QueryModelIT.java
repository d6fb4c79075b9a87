package io.saltload.table;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded queries in each key order and cell format, against a list. */
@Tag("slow")
class QueryModelIT {
  private static final int ROUNDS = 40;

  /** One row of the model. */
  private static final class Reading {
    final long millis;
    final String id;
    final boolean hasRare;
    String key = "";

    Reading(long millis, String id, boolean hasRare) {
      this.millis = millis;
      this.id = id;
      this.hasRare = hasRare;
    }

    NewRow row() {
      NewRow row = NewRow.at(Instant.ofEpochMilli(millis), id).set("v", millis);
      return hasRare ? row.set("rare", true) : row;
    }
  }

  private final Random random = new Random(14);
  private final String name = Mini.newTable();

  /** Some ids have long runs of rows and most have short ones, and some begin with others. */
  private List<Reading> fill(SaltedTable table) throws IOException {
    List<Reading> all = new ArrayList<>();
    for (int id = 0; id < 60; id++) {
      int step = id % 12 == 1 ? 1 : 40 + random.nextInt(300);
      for (long millis = random.nextInt(step) - 150L; millis < 150; millis += step) {
        all.add(new Reading(millis, idOf(id), random.nextInt(3) == 0));
      }
    }
    List<String> keys = table.put(all.stream().map(Reading::row).collect(toList()));
    IntStream.range(0, all.size()).forEach(i -> all.get(i).key = keys.get(i));
    all.sort(Comparator.comparing(row -> row.key.substring(KeyLayout.SALT_LENGTH)));
    return all;
  }

  private static String idOf(int number) {
    return number % 5 == 0 ? "s1|" + number : "s" + number;
  }

  @ParameterizedTest
  @CsvSource({"id-first,columns", "id-first,packed", "time-first,columns", "time-first,packed"})
  void scansPagesAndPartsGiveTheModelsRows(String order, String cells) throws Exception {
    Mini.run(
            "create --table % --id id --buckets 3 --splits 00-s13|00000,01,02-0000000000007"
                + " --key-order % --cells %",
            name, order, cells)
        .ok();
    try (SaltedTable table = SaltedTable.open(Mini.connection(), name)) {
      List<Reading> all = fill(table);
      Mini.split(
          name,
          all.stream()
              .filter(row -> row.id.equals("s1") && row.millis == 0)
              .findFirst()
              .orElseThrow()
              .key);
      for (int round = 0; round < ROUNDS; round++) {
        List<Reading> expected = new ArrayList<>(all);
        RowQuery query = RowQuery.parse(draw(expected).toString());
        List<String> keys = expected.stream().map(row -> row.key).collect(toList());
        assertThat(SaltedTableIT.keys(table, query)).as("%s", query).isEqualTo(keys);
        assertThat(SaltedTableIT.paged(table, query, 1 + keys.size() / 4))
            .as("pages of %s", query)
            .isEqualTo(keys);
        assertThat(keysOfParts(ScanQuery.parse(query.toString())))
            .as("parts of %s", query)
            .isEqualTo(keys.stream().sorted().collect(toList()));
      }
    }
  }

  private List<String> keysOfParts(ScanQuery query) throws IOException {
    List<String> keys = new ArrayList<>();
    try (SaltedRows table = SaltedRows.open(Mini.connection(), name, null)) {
      for (KeyRange part : table.parts(query)) {
        try (Stream<DecodedRow> rows = table.scan(query.within(part))) {
          rows.forEach(row -> keys.add(row.key()));
        }
      }
    }
    Collections.sort(keys);
    return keys;
  }

  /** Draws a query, and leaves its rows in the list. */
  private RowQuery draw(List<Reading> rows) {
    RowQuery query = RowQuery.all();
    if (random.nextInt(3) > 0) {
      long from = random.nextInt(320) - 170L;
      long to = from + random.nextInt(random.nextBoolean() ? 5 : 200);
      query = query.from(Instant.ofEpochMilli(from)).to(Instant.ofEpochMilli(to));
      rows.removeIf(row -> row.millis < from || row.millis >= to);
    }
    if (random.nextInt(3) == 0) {
      String other = idOf(random.nextInt(70));
      query = query.id("s1").id(other);
      rows.removeIf(row -> !row.id.equals("s1") && !row.id.equals(other));
    }
    if (random.nextInt(3) == 0) {
      query = query.columns("rare");
      rows.removeIf(row -> !row.hasRare);
    }
    if (random.nextBoolean()) {
      query = query.latest();
      Map<String, Long> newest =
          rows.stream().collect(Collectors.toMap(row -> row.id, row -> row.millis, Math::max));
      rows.removeIf(row -> row.millis != newest.get(row.id));
    }
    if (random.nextBoolean()) {
      query = query.reverse();
      Collections.reverse(rows);
    }
    return query;
  }

  @Test
  void anIdFirstTableSeeksFromIdToId(@TempDir File folder) throws IOException {
    Run load =
        Mini.load(
                name,
                Sample.minutes(0, 7000, "v").writeTo(folder, "a.csv"),
                "--key-order id-first --buckets 16 --regions 40")
            .ok();
    assertThat(load.text("warnings")).contains("Few ids").doesNotContain("uneven for salted");
    assertThat(load.each("regions", "rows"))
        .hasSize(40)
        .allMatch(rows -> Integer.parseInt(rows) < 700);
    for (String filter :
        List.of(
            "--latest", "--latest --reverse", "--from 2024-01-03T00:00 --to 2024-01-03T00:07")) {
      long before = rowsRead();
      assertThat(Mini.run("scan --table % --json " + filter, name).ok().number("rows"))
          .isEqualTo(7);
      assertThat(rowsRead() - before).as(filter).isBetween(7L, 700L);
    }
    assertThat(Mini.run("scan --table % --raw --limit 1 --output jsonl", name).text("time"))
        .startsWith("2024-01-01");
    assertThat(
            Mini.run("get --table % --at 2024-01-01T00:01 --id-value s1 --json", name)
                .ok()
                .text("key"))
        .isEqualTo("03-s1|1704067260000");
    Mini.run("verify --table %", name).ok();
    assertThat(Mini.run("create --table % --key-order time-first", name).exits(2).err)
        .contains("never changes");
    assertThat(Mini.run("create --table % --key-order id-first", Mini.newTable()).exits(2).err)
        .contains("needs --id");
  }

  private long rowsRead() {
    return Mini.HBASE.getMiniHBaseCluster().getRegions(TableName.valueOf(name)).stream()
        .mapToLong(region -> region.getReadRequestsCount() + region.getFilteredReadRequestsCount())
        .sum();
  }

  @ParameterizedTest
  @ValueSource(strings = {"id-first", "time-first"})
  void whereReadsByOneIdColumnOfTwo(String order, @TempDir File folder) throws IOException {
    Mini.run(
            "load --table % --input % --time t --id id,v --buckets 3 --key-order %",
            name,
            Sample.write(
                folder,
                "a.csv",
                "t,id,v\n"
                    + "2024-01-01,a,x\n"
                    + "2024-01-02,a,x\n"
                    + "2024-01-01,a,y|z\n"
                    + "2024-01-01,b,x\n"
                    + "2024-01-03,x,a\n"),
            order)
        .ok();
    Map.of(
            "id=a",
            3,
            "v=x",
            3,
            "v=x --reverse --from 2024-01-02",
            1,
            "v=x --latest",
            2,
            "id=a --latest --reverse",
            2,
            "v=z",
            0,
            "v=y|z",
            1)
        .forEach(
            (where, rows) ->
                assertThat(
                        Mini.run("scan --table % --json --where " + where, name)
                            .ok()
                            .number("rows"))
                    .as(where)
                    .isEqualTo((long) rows));
    Mini.run("get --table % --at 2024-01-01 --where v=x id=b", name).ok();
    assertThat(Mini.run("get --table % --at 2024-01-01 --where v=x", name).exits(2).err)
        .contains("each of id, v");
    assertThat(
            Mini.run(
                    "export --table % --where v=x --json --out %",
                    name, new File(folder, "out").toURI())
                .ok()
                .number("rows"))
        .isEqualTo(3);
  }
}
