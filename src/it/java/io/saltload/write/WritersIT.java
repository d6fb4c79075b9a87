package io.saltload.write;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.At;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same input through Saltload's writer and HBase's, asked of a real region server. */
@Tag("slow")
class WritersIT {
  private static final String TINY =
      "-Dhfile.index.block.max.size=256 -Dio.storefile.bloom.block.size=64";

  @TempDir File folder;

  private static String shown(Result row) {
    return row.isEmpty()
        ? "none"
        : Bytes.toString(row.getRow())
            + row.listCells().stream()
                .map(
                    cell ->
                        Bytes.toString(CellUtil.cloneFamily(cell))
                            + Bytes.toString(CellUtil.cloneQualifier(cell))
                            + Bytes.toStringBinary(CellUtil.cloneValue(cell)))
                .collect(toList());
  }

  private static List<String> answers(String name, long timestamp, int seed) throws IOException {
    Random random = new Random(seed);
    List<String> answers = new ArrayList<>();
    try (Table table = Mini.table(name)) {
      List<byte[]> keys = new ArrayList<>();
      table.getScanner(new Scan()).forEach(row -> keys.add(row.getRow()));
      List<Scan> scans =
          new ArrayList<>(
              List.of(
                  new Scan(),
                  new Scan().setReversed(true),
                  new Scan().setTimestamp(timestamp),
                  new Scan().setTimeRange(timestamp + 1, Long.MAX_VALUE),
                  new Scan().setFilter(new ColumnPrefixFilter(Bytes.toBytes("v"))),
                  new Scan().addColumn(Bytes.toBytes("d"), Bytes.toBytes("vv"))));
      List<Get> gets = new ArrayList<>();
      for (byte[] key : keys) {
        gets.addAll(
            List.of(
                new Get(key),
                new Get(Bytes.add(key, new byte[1])),
                new Get(Arrays.copyOf(key, key.length - 1))));
        if (random.nextInt(25) == 0) {
          scans.add(
              new Scan()
                  .withStartRow(key, random.nextBoolean())
                  .setReversed(random.nextBoolean())
                  .setLimit(3));
        }
      }
      Arrays.stream(table.get(gets)).forEach(row -> answers.add(shown(row)));
      for (Scan scan : scans) {
        try (ResultScanner rows = table.getScanner(scan)) {
          rows.forEach(row -> answers.add(shown(row)));
        }
      }
    }
    return answers;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--types n=long --family d --family m:block-encoding=none,compression=gz,bloom=none",
        "--cells packed --compression none --family d --family m"
      })
  void aRegionServerAnswersTheSameThroughASplitAndACompaction(String options) throws Exception {
    Random random = new Random(options.length());
    StringBuilder csv = new StringBuilder("t,id,n,v,vv\n");
    for (int i = 0; i < 400; i++) {
      csv.append(
              String.join(
                  ",",
                  "" + (Sample.START + i),
                  "é".repeat(1 + random.nextInt(4)),
                  "" + i,
                  "x".repeat(i % 97 == 0 ? 5000 : random.nextInt(3)),
                  "y" + random.nextInt(9)))
          .append('\n');
    }
    URI input = Sample.write(folder, "a.csv", csv.toString());
    Admin admin = Mini.HBASE.getAdmin();
    List<List<String>> answers = new ArrayList<>();
    for (String writer : List.of("hbase", "rows")) {
      TableName table = TableName.valueOf(Mini.newTable());
      Mini.run("create --table % --id id --buckets 4 --regions 1 " + options, table).ok();
      for (ColumnFamilyDescriptor family : admin.getDescriptor(table).getColumnFamilies()) {
        admin.modifyColumnFamily(
            table, ColumnFamilyDescriptorBuilder.newBuilder(family).setBlocksize(1024).build());
      }
      At split =
          new At(
              "before commit",
              () -> {
                admin
                    .splitRegionAsync(
                        admin.getRegions(table).get(0).getRegionName(),
                        Bytes.toBytes("01-" + (Sample.START + 200)))
                    .get();
              });
      Run load =
          Run.inProcess(
                  Mini.conf(),
                  writer.equals("rows") ? At.never() : split,
                  Run.words(
                      "load --table % --input % --time t --columns t,n,v,vv,id=m: --json --writer %"
                          + " "
                          + TINY,
                      table,
                      input,
                      writer))
              .ok();
      assertThat(load.text("writer")).isEqualTo(writer);
      answers.add(answers(table.toString(), timestampOf(table), 1));
      if (writer.equals("rows")) {
        Run.inProcess(
                Mini.conf(),
                split,
                Run.words(
                    "load --table % --input % --time t --columns t,n,v,vv,id=m: --force " + TINY,
                    table,
                    input))
            .ok();
        answers.add(answers(table.toString(), timestampOf(table), 1));
        for (HRegion region : Mini.HBASE.getMiniHBaseCluster().getRegions(table)) {
          region.compact(true);
        }
        answers.add(answers(table.toString(), timestampOf(table), 1));
      }
      assertThat(admin.getRegions(table)).hasSize(2);
    }
    assertThat(answers.get(0)).hasSizeGreaterThan(2000);
    answers.forEach(own -> assertThat(own).isEqualTo(answers.get(0)));
  }

  private static long timestampOf(TableName name) throws IOException {
    try (Table table = Mini.table(name.toString());
        ResultScanner rows = table.getScanner(new Scan())) {
      return rows.next().rawCells()[0].getTimestamp();
    }
  }
}
