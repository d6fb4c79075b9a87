package io.saltload.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads under a key template, into new tables and another program's. */
class TemplateTest {
  private static final String SALTED = "{id|md5|first 1}/{id}";
  private final MemoryFeed feed = new MemoryFeed();
  private final MemoryTable table = feed.cluster.table("t");

  private void createAnothers() throws IOException {
    table.create(
        TableDescriptorBuilder.newBuilder(table.name())
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("m"))
            .build(),
        SplitPlan.of(List.of()));
  }

  private static String keyOf(String id) {
    return DigestUtils.md5Hex(id).charAt(0) + "/" + id;
  }

  private void put(String key, String qualifier, byte[] value) throws IOException {
    table.send(
        List.of(
            new Put(ByteText.parse(key))
                .addColumn(Bytes.toBytes("d"), Bytes.toBytes(qualifier), value)));
  }

  private List<String> cells() throws IOException {
    List<String> cells = new ArrayList<>();
    try (ResultScanner rows = table.open(new Scan())) {
      rows.forEach(
          row ->
              row.listCells()
                  .forEach(
                      cell ->
                          cells.add(
                              ByteText.print(row.getRow())
                                  + " "
                                  + new Column(
                                      CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell))
                                  + "="
                                  + ByteText.print(CellUtil.cloneValue(cell)))));
    }
    return cells;
  }

  private Run load(String text, String more, Object... values) throws IOException {
    String path = "/in/" + feed.cluster.now() + ".csv";
    feed.cluster.write(path, text);
    return feed.run("load --input " + path + " " + more, values);
  }

  @Test
  void aNewTableIsSplitAtTheSaltsAndKeepsItsTemplate() throws IOException {
    load("Users of today\nid,v\nann,1\n", "--key-template % --regions 4 --columns v", SALTED).ok();
    load("v,ID\n2,bo\n", "--columns v").ok();

    assertThat(table.regions().plan().printed()).containsExactly("4", "8", "c");
    assertThat(cells()).containsExactlyInAnyOrder(keyOf("ann") + " d:v=1", keyOf("bo") + " d:v=2");
    assertThat(
            feed.run("status")
                .ok()
                .json()
                .getAsJsonObject("layout")
                .get("keyTemplate")
                .getAsString())
        .isEqualTo(SALTED);
    assertThat(feed.run("create --key-template %", SALTED).ok().text("status")).isEqualTo("exists");
    assertThat(load("id,v\nc,3\n", "--key-template {id}").exits(2).text("error"))
        .contains(SALTED, "contradicts");
    assertThat(feed.run("verify").ok().number("rows")).isEqualTo(2);
  }

  @Test
  void keysOfAnyLengthAndBytesAreSortedAndCutAtSamples() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    StringBuilder text = new StringBuilder("k,v\n");
    while (keys.size() < 3000) {
      String key =
          random
              .ints(random.nextInt(1, 20), 0, 4)
              .mapToObj(List.of("00", "00", "35", "ff")::get)
              .collect(joining());
      text.append(keys.add(Bytes.fromHex(key)) ? key + ",1\n" : "");
    }
    feed.cluster.conf().setInt(FileInputFormat.SPLIT_MAXSIZE, 9000);

    load(text.toString(), "--key-template {k|unhex} --columns v --regions 4").ok();

    assertThat(cells())
        .isEqualTo(keys.stream().map(key -> ByteText.print(key) + " d:v=1").collect(toList()));
    assertThat(table.regions().plan().regions()).isEqualTo(4);
  }

  @Test
  void theLedgerRemembersAnothersKeysAndTypes() throws IOException {
    createAnothers();
    TableDescriptor before = table.require();
    put(keyOf("old"), "n", Bytes.toBytes(7L));

    assertThat(load("id,n\nann,1\n", "--key-template %", SALTED).exits(2).text("error"))
        .contains("d:n", "--types n=long");
    assertThat(
            load("id,n\nann,1\n", "--key-template % --types n=int", SALTED).exits(2).text("error"))
        .contains("as int");
    assertThat(feed.run("status").json().has("layout")).isFalse();
    load("id,n,w\nann,1,x\n", "--key-template % --types n=long --columns n,w=m:w", SALTED).ok();
    load("id,n\nbo,2\n", "--columns n").ok();

    assertThat(cells())
        .hasSize(4)
        .contains(
            keyOf("bo") + " d:n=" + ByteText.print(Bytes.toBytes(2L)), keyOf("ann") + " m:w=x");
    assertThat(table.findAsStored()).contains(before);
    assertThat(load("id,n\nc,2\n", "--columns n --types n=double").exits(2).text("error"))
        .contains("as long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{id|crc32|mod 10}/{id}", "{id|md5|first 1}:{id}", "{id}"})
  void aTemplateThatDoesNotFitChangesNothing(String template) throws IOException {
    createAnothers();
    for (int i = 0; i < 9; i++) {
      put(keyOf("user" + i), "v", Bytes.toBytes("old"));
    }
    List<String> before = cells();

    assertThat(load("id,v\nuser10,1\n", "--key-template %", template).exits(2).text("error"))
        .containsPattern("such as \"./user\\d\".*gives \".*user10\".*--allow other-keys");
    assertThat(cells()).isEqualTo(before);
    load("id,v\nuser10,1\n", "--key-template % --allow other-keys", template).ok();
  }

  @Test
  void aDryRunShowsKeysBesideTheirRecords() throws IOException {
    Run run = load("id,v\nann,1\n", "--key-template % --dry-run", SALTED).ok();

    assertThat(run.each("samples", "key")).containsExactly(keyOf("ann"));
    assertThat(run.err).contains(keyOf("ann"), ".csv:2", "id=ann");
  }

  @Test
  void aValueThatDoesNotFitIsAReject() throws IOException {
    assertThat(load("id,v\n7,1\n123,1\n", "--key-template %", "{id|pad 2}").exits(3).text("error"))
        .contains(".csv:3", "\"123\" does not fit pad 2");
  }

  @Test
  void theZoneOfAPatternStays() throws IOException {
    String template = "{id}:{@time|format ddHH}";
    assertThat(
            load("id,t\na,2024-01-01T00:00Z\n", "--key-template %", template)
                .exits(2)
                .text("error"))
        .contains("--time");
    load(
            "id,t\na,2024-01-01T00:00Z\n",
            "--key-template % --time t --zone Asia/Tokyo --columns id",
            template)
        .ok();
    load("id,t\nb,2024-01-01T00:00Z\n", "--time t --columns id").ok();

    assertThat(cells()).containsExactly("a:0109 d:id=a", "b:0109 d:id=b");
    assertThat(load("id,t\nc,2024-01-01T00:00Z\n", "--time t --zone UTC").exits(2).text("error"))
        .contains("Asia/Tokyo");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete --older-than 1d",
        "count",
        "load --input /a.csv --time t --replace --from 2024-01-01 --to 2024-01-02",
        "backfill --input /a.csv --time t --replace --from 2024-01-01 --to 2024-01-02"
      })
  void whatNeedsTheTimeOutOfAKeyIsRefused(String line) throws IOException {
    feed.run("load --time t --key-template {id}{@time} --input " + feed.file("/a.csv", "00:10 a 1"))
        .ok();

    assertThat(feed.run(line).exits(2).text("error"))
        .contains("cannot be read back out of the key template");
  }

  @Test
  void aBackfillsLaterWindowWinsAKeyWithoutATime() throws IOException {
    feed.file("/in/00/a.csv", "00:10 a 1", "00:20 b 1");
    feed.file("/in/01/a.csv", "01:10 a 2");

    feed.run(
            "backfill --input /in/{HH}/*.csv --time t --key-template {id} --columns v --every 1h"
                + " --from 2024-01-01T00:00 --to 2024-01-01T02:00")
        .ok();

    assertThat(cells()).containsExactly("a d:v=2", "b d:v=1");
    assertThat(
            feed.run("undo --load-id " + feed.run("status").each("loads", "loadId").get(0))
                .exits(2)
                .text("error"))
        .contains("later writes");
  }

  @Test
  void aFeedWithoutATimeWritesChangesAndWithdraws() throws IOException {
    String line = "load --only-new --input /in --key-template {id} --columns v";
    feed.cluster.write("/in/a.csv", "id,v\na,1\nb,1\nc,1\n");
    feed.run(line).ok();
    feed.cluster.write("/in/a.csv", "id,v\nb,2\nc,1\n");

    feed.run(line).exits(3);
    assertThat(feed.run(line + " --on-change replace").ok().number("loaded")).isEqualTo(1);
    assertThat(cells()).containsExactly("b d:v=2", "c d:v=1");
  }

  /**
   * Its rows lie far apart in some stretches of the table and close in others, and it both
   * overwrites and clears.
   */
  @Test
  void anUndoAmongManyRowsLeavesThemAsTheyWere() throws IOException {
    createAnothers();
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 60_000; i++) {
      String key = String.format("k%05d", i);
      if (i % 3 > 0) {
        put(key, "v", Bytes.toBytes("old"));
      }
      if (random.nextInt(i / 1000 == 30 ? 2 : 40) == 0) {
        text.append(
            "{\"id\":\""
                + key
                + "\",\"w\":\"new\",\"v\":"
                + (random.nextBoolean() ? "null" : "\"new\"")
                + "}\n");
      }
    }
    List<String> before = cells();

    Run load =
        feed.run(
                "load --key-template {id} --columns v,w --input "
                    + feed.cluster.write("/a.jsonl", text.toString()))
            .ok();
    assertThat(cells().stream().filter(cell -> cell.endsWith("=old")))
        .hasSize(before.size() - (int) load.number("overwritten"));
    assertThat(load.number("overwritten"))
        .isEqualTo(
            text.toString()
                .lines()
                .filter(line -> Integer.parseInt(line.substring(8, 13)) % 3 > 0)
                .count());
    feed.run("undo --load-id " + load.text("loadId")).ok();

    assertThat(cells()).isEqualTo(before);
  }

  @Test
  void aBackfillWhoseWindowsShareKeysKeepsTheirOrder() throws IOException {
    String line =
        "backfill --input /in/{HH}/*.csv --time t --key-template {id} --columns v --every 1h --from"
            + " 2024-01-01T00:00 --to 2024-01-01T02:00";
    feed.file("/in/00/a.csv", "00:10 a old", "00:99 b 1");
    feed.file("/in/01/a.csv", "01:10 a new");
    assertThat(feed.run(line).exits(3).each("windows", "status"))
        .containsExactly("failed", "skipped");
    feed.file("/in/00/a.csv", "00:10 a old");
    feed.run(line).ok();
    assertThat(feed.run(line).ok().text("status")).isEqualTo("already-loaded");

    feed.file("/in/00/a.csv", "00:10 a mended", "00:20 b 1");
    assertThat(feed.run(line).exits(2).text("error")).contains("--force");
    feed.run(line + " --force").ok();

    assertThat(cells()).containsExactly("a d:v=new", "b d:v=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --time t"})
  void aValueThatReturnsInASnapshotIsWritten(String time) throws IOException {
    List<String> states = List.of("on", "off", "on");
    for (int i = 0; i < states.size(); i++) {
      feed.file("/in/" + i + ".csv", "0" + i + ":00 a " + states.get(i), "0" + i + ":00 b " + i);
      feed.run("load --only-new --input /in --key-template {id} --columns v" + time).ok();
      assertThat(cells()).containsExactly("a d:v=" + states.get(i), "b d:v=" + i);
    }
  }

  @Test
  void aFileWithoutTimesIsKnownRenamedAndHeldWhereACopyMayBeNew() throws IOException {
    String line = "load --only-new --input /in --key-template {id} --columns v";
    Path first = feed.cluster.write("/in/1.csv", "id,v\na,on\n");
    feed.run(line).ok();
    feed.cluster.write("/in/2.csv", "id,v\na,off\n");
    feed.run(line).ok();
    feed.cluster.fs().rename(first, new Path("/in/renamed.csv"));
    feed.run(line).ok();
    feed.cluster.write("/in/3.csv", "id,v\na,on\n");

    assertThat(feed.run(line).exits(3).text("error")).contains("3.csv", "--force");
    assertThat(cells()).containsExactly("a d:v=off");
  }

  @Test
  void aWithdrawalLeavesTheOwnersCells() throws IOException {
    createAnothers();
    String line = "load --only-new --input /in --key-template {id} --columns v --on-change replace";
    for (String records : List.of("a,1\nb,1\n", "a,22\nb,1\n", "b,1\n")) {
      feed.cluster.write("/in/a.csv", "id,v\n" + records);
      feed.run(line).ok();
      if (records.startsWith("a,1")) {
        put("a", "app", Bytes.toBytes("theirs"));
      }
    }

    assertThat(cells()).containsExactly("a d:app=theirs", "b d:v=1");
  }

  @Test
  void anUndoTakesBackATypeThatWasNotTheOwners() throws IOException {
    createAnothers();
    put("old", "n", Bytes.toBytes(1.5));
    feed.run(
            "undo --load-id "
                + load("id,n\na,1\n", "--key-template {id} --columns n --types n=long")
                    .ok()
                    .text("loadId"))
        .ok();

    load("id,n\na,1\n", "--columns n").exits(2);
    load("id,n\na,1\n", "--columns n --types n=double").ok();
  }

  @Test
  void anothersZoneChangesOnlyWhenThatIsAllowed() throws IOException {
    createAnothers();
    String keys = "--time t --key-template % --zone ";
    load("id,t\na,2024-01-01T00:00Z\n", keys + "Asia/Tokyo", "{id}:{@time|format ddHH}").ok();

    assertThat(
            load("id,t\nb,2024-01-01T00:00Z\n", keys + "UTC", "{id}:{@time|format ddHH}")
                .exits(2)
                .text("error"))
        .contains("--allow other-keys");
    load("id,t\nb,2024-01-01T00:00Z\n", keys + "UTC --allow other-keys", "{id}:{@time|format ddHH}")
        .ok();
  }

  @Test
  void theFitGoesByRecordsOutsideTheWindowToo() throws IOException {
    createAnothers();
    put("00user0:1704067200000", "v", Bytes.toBytes("1"));
    String early =
        IntStream.range(0, 300)
            .mapToObj(i -> "user" + i + ",2024-01-01T00:00Z\n")
            .collect(joining());

    load(
            "id,t\n" + early + "user7,2024-01-01T01:00Z\n",
            "--time t --key-template {id}:{@time} --from 2024-01-01T01:00")
        .exits(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cd/", "13"})
  void aForgottenSaltShowsWhateverTheIdsAre(String salt) throws IOException {
    createAnothers();
    for (String id : List.of("ann", "bo", "cy")) {
      put(salt + id, "v", Bytes.toBytes("old"));
    }
    assertThat(load("id,v\nalice,1\nbob,1\n", "--key-template {id}").exits(2).text("error"))
        .contains(salt + "ann");
  }

  @Test
  void otherKeysAllowNoOtherTypes() throws IOException {
    createAnothers();
    put("!meta", "n", Bytes.toBytes("text"));
    put(keyOf("ann"), "n", Bytes.toBytes(7L));
    String options = "--key-template % --columns n --allow other-keys";
    assertThat(load("id,n\nann,5\n", options, SALTED).exits(2).text("error"))
        .contains("--types n=long");
    load("id,n\nann,5\n", options + " --types n=long", SALTED).ok();
    assertThat(cells()).contains(keyOf("ann") + " d:n=" + ByteText.print(Bytes.toBytes(5L)));
  }

  @Test
  void aColumnIsSpelledAsItsOwnerHasIt() throws IOException {
    createAnothers();
    put("ann", "name", Bytes.toBytes("old"));
    load("id,NAME\nann,new\n", "--key-template {id}").ok();
    assertThat(cells()).containsExactly("ann d:id=ann", "ann d:name=new");
  }

  @Test
  void aNullTakesTheOwnersOlderVersionsOnlyIfAllowed() throws IOException {
    table.create(
        TableDescriptorBuilder.newBuilder(table.name())
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                    .setMaxVersions(3)
                    .build())
            .build(),
        SplitPlan.of(List.of()));
    put("ann", "v", Bytes.toBytes("old"));
    String options = "--key-template {id} --columns v,w --null none";
    load("id,v,w\nbo,none,1\n", options).ok();

    assertThat(load("id,v,w\nann,none,1\n", options).exits(2).text("error"))
        .contains("--allow latest-versions");
    assertThat(cells()).containsExactly("ann d:v=old", "bo d:w=1");
    load("id,v,w\nann,none,1\n", options + " --allow latest-versions").ok();
    assertThat(cells()).containsExactly("ann d:w=1", "bo d:w=1");
  }
}
