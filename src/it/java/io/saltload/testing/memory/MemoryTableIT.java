package io.saltload.testing.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.HBaseCluster;
import io.saltload.job.TableStore;
import io.saltload.testing.Mini;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays the same random changes and reads on a table in memory and on a real one. */
class MemoryTableIT {
  private static final int STEPS = 250;
  private static final long HOUR = 3_600_000;

  /** One version; three versions; and two that live for 5.5 hours. */
  private static final List<String> FAMILIES = List.of("a", "b", "c");

  private final MemoryCluster memory = new MemoryCluster();
  private final long now = System.currentTimeMillis();
  private Random random;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void bothAnswerAlike(long seed) throws Exception {
    random = new Random(seed);
    memory.advance(now - memory.now());
    TableName name = TableName.valueOf(Mini.newTable());
    MemoryTable fake = memory.table(name);
    try (HBaseCluster cluster = HBaseCluster.connect(Mini.conf())) {
      TableStore real = cluster.table(name);
      fake.create(descriptor(name), SplitPlan.parse(List.of("r2")));
      real.create(descriptor(name), SplitPlan.parse(List.of("r2")));
      for (int step = 1; step <= STEPS; step++) {
        Mutation change = random.nextInt(5) == 0 ? delete() : put();
        fake.send(List.of(change));
        real.send(List.of(change));
        if (step % 70 == 0) {
          fake.majorCompact();
          majorCompact(name);
        }
        for (int read = 0; read < 3; read++) {
          Scan scan = scan();
          assertThat(cells(fake, scan))
              .as("step %d, raw %s, %s", step, scan.isRaw(), scan)
              .isEqualTo(cells(real, scan));
        }
        List<Get> gets = List.of(get(), get());
        assertThat(describe(fake.get(gets)))
            .as("step %d, %s", step, gets)
            .isEqualTo(describe(real.get(gets)));
      }
    }
  }

  @Test
  void bothCountCompareAndRefuseAlike() throws IOException {
    TableName name = TableName.valueOf(Mini.newTable());
    byte[] a = Bytes.toBytes("a");
    byte[] b = Bytes.toBytes("b");
    try (HBaseCluster cluster = HBaseCluster.connect(Mini.conf())) {
      for (TableStore table : List.of(cluster.table(name), memory.table(name))) {
        assertThat(table.find()).isEmpty();
        table.create(descriptor(name), SplitPlan.of(List.of()));

        assertThat(table.putIf(a, a, b, new Put(a).addColumn(a, a, a))).isFalse();
        assertThat(table.putIf(a, a, null, new Put(a).addColumn(a, a, a))).isTrue();
        assertThat(table.putIf(a, a, null, new Put(a).addColumn(a, a, b))).isFalse();
        assertThat(table.putIf(a, a, a, new Put(a).addColumn(a, a, b))).isTrue();
        assertThat(table.get(List.of(new Get(a))).get(0).value()).isEqualTo(b);

        Result first = table.increment(new Increment(b).addColumn(a, a, 2));
        Result second = table.increment(new Increment(b).addColumn(a, a, 3));
        assertThat(Bytes.toLong(second.value())).isEqualTo(5);
        assertThat(second.rawCells()[0].getTimestamp())
            .isGreaterThan(first.rawCells()[0].getTimestamp());

        table.alter(
            TableDescriptorBuilder.newBuilder(table.require()).removeColumnFamily(b).build());
        assertThatThrownBy(() -> table.send(List.of(new Put(a).addColumn(b, a, a))))
            .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> table.get(List.of(new Get(a).addFamily(b))))
            .isInstanceOf(IOException.class);
      }
    }
  }

  private static TableDescriptor descriptor(TableName name) {
    return TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("a"))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("b")).setMaxVersions(3).build())
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("c"))
                .setMaxVersions(2)
                .setTimeToLive(19_800)
                .build())
        .build();
  }

  private static void majorCompact(TableName name) throws IOException {
    for (HRegion region : Mini.HBASE.getMiniHBaseCluster().getRegions(name)) {
      region.flush(true);
      region.compact(true);
    }
  }

  private byte[] any(String prefix, int choices) {
    return Bytes.toBytes(prefix + random.nextInt(choices));
  }

  private byte[] row() {
    return any("r", 5);
  }

  private byte[] family() {
    return Bytes.toBytes(FAMILIES.get(random.nextInt(FAMILIES.size())));
  }

  /** Never empty: HBase may skip a family's markers when it seeks past the empty qualifier. */
  private byte[] qualifier() {
    return any("q", 3);
  }

  /** Whole hours, and lives of whole hours and a half, so that the two clocks need not agree. */
  private long timestamp() {
    return now + HOUR * (1 - random.nextInt(9));
  }

  private Put put() {
    Put put = new Put(row()).addColumn(family(), qualifier(), timestamp(), any("v", 3));
    return random.nextInt(6) == 0 ? put.setTTL(7 * HOUR / 2) : put;
  }

  private Delete delete() {
    switch (random.nextInt(6)) {
      case 0:
        return new Delete(row(), timestamp() - 2 * HOUR);
      case 1:
        return new Delete(row()).addFamily(family(), timestamp());
      case 2:
        return new Delete(row()).addFamilyVersion(family(), timestamp());
      case 3:
        return new Delete(row()).addColumns(family(), qualifier(), timestamp());
      default:
        return new Delete(row()).addColumn(family(), qualifier(), timestamp());
    }
  }

  private Get get() throws IOException {
    Get get = new Get(row()).readVersions(1 + random.nextInt(3));
    if (random.nextBoolean()) {
      get.addColumn(family(), qualifier());
    }
    return random.nextBoolean() ? get.setTimestamp(timestamp()) : get;
  }

  private Scan scan() throws IOException {
    Scan scan = new Scan().setRaw(random.nextInt(3) == 0).setReversed(random.nextInt(5) == 0);
    scan.readVersions(List.of(1, 2, Integer.MAX_VALUE).get(random.nextInt(3)));
    if (random.nextInt(3) == 0) {
      scan.withStartRow(any("r", 2), random.nextBoolean())
          .withStopRow(Bytes.toBytes("r3"), random.nextBoolean())
          .setReversed(false);
    }
    if (random.nextInt(3) == 0) {
      long from = timestamp();
      scan.setTimeRange(random.nextBoolean() ? 0 : from, from + HOUR * random.nextInt(4));
    }
    if (random.nextInt(4) == 0) {
      scan.addFamily(family());
    } else if (!scan.isRaw() && random.nextInt(4) == 0) {
      scan.addColumn(family(), qualifier()).addColumn(family(), qualifier());
    }
    if (random.nextInt(4) == 0) {
      scan.setLimit(1 + random.nextInt(3));
    }
    return random.nextBoolean()
        ? scan.setFilter(random.nextInt(3) == 0 ? filters() : filter())
        : scan;
  }

  private Filter filters() {
    return random.nextBoolean()
        ? new FilterList(filter(), filter())
        : new FilterList(FilterList.Operator.MUST_PASS_ONE, comparison(), comparison());
  }

  private Filter filter() {
    int kind = random.nextInt(5);
    if (kind >= 2) {
      return comparison();
    }
    return kind == 0 ? new FirstKeyOnlyFilter() : new KeyOnlyFilter();
  }

  private Filter comparison() {
    CompareOperator operator =
        random.nextBoolean() ? CompareOperator.EQUAL : CompareOperator.GREATER;
    switch (random.nextInt(3)) {
      case 0:
        return new RowFilter(operator, new BinaryComparator(row()));
      case 1:
        return new QualifierFilter(operator, new BinaryComparator(qualifier()));
      default:
        return new ValueFilter(operator, new BinaryComparator(any("v", 3)));
    }
  }

  private List<String> cells(TableStore table, Scan scan) throws IOException {
    try (ResultScanner rows = table.open(new Scan(scan))) {
      return describe(rows);
    }
  }

  private List<String> describe(Iterable<Result> rows) {
    List<String> cells = new ArrayList<>();
    for (Result row : rows) {
      for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
        cells.add(
            String.format(
                "%s %s:%s %dh %s %s",
                Bytes.toString(row.getRow()),
                Bytes.toString(CellUtil.cloneFamily(cell)),
                Bytes.toString(CellUtil.cloneQualifier(cell)),
                (cell.getTimestamp() - now) / HOUR,
                cell.getType(),
                Bytes.toString(CellUtil.cloneValue(cell))));
      }
    }
    return cells;
  }
}
