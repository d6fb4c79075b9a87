package io.saltload.model;

import static java.util.Objects.requireNonNull;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.testing.Run;
import io.saltload.testing.memory.EffectHook;
import io.saltload.testing.memory.MemoryCluster;
import io.saltload.testing.memory.MemoryTable;
import io.saltload.write.Steps;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A table in memory, as the product and other clients reach it, and as the model reads it. */
final class Stage {
  private static final byte[] FAMILY = {'d'};

  /** Passes through every catch in the driver, as its death would. */
  private static final class Killed extends ThreadDeath {
    private static final long serialVersionUID = 1;
  }

  final MemoryCluster cluster = new MemoryCluster();
  final MemoryTable table = cluster.table("t");
  final Ledger ledger;
  final KeyLayout keys;

  /** Whether the fault of the last run has struck. */
  boolean struck;

  /** What each load must say of the keys. */
  final String keyOptions;

  /** A table with a template may be another program's, which has only its family. */
  Stage(String options, @Nullable String template, boolean isAnothers) throws IOException {
    keyOptions = isAnothers ? " --key-template " + template : "";
    if (isAnothers) {
      table.create(
          TableDescriptorBuilder.newBuilder(table.name())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .build(),
          SplitPlan.of(List.of()));
    } else {
      MemoryCommands.run(
              cluster,
              "create --table t "
                  + (template == null ? "--id id --buckets 2 " : "--key-template " + template + " ")
                  + options)
          .ok();
    }
    TableLayout layout =
        isAnothers
            ? TableLayout.ofAnothers(
                table.require(), new KeyTemplate(requireNonNull(template), ZoneOffset.UTC))
            : TableLayout.storedIn(table.require()).orElseThrow();
    keys = layout.keys();
    ledger = new Ledgers(cluster).of(table.name(), layout.tableId());
  }

  Run run(String line) {
    struck = false;
    return MemoryCommands.run(cluster, line + " --table t");
  }

  /**
   * Kills the driver just before or after one of its changes. Returns nothing unless it ended
   * first.
   */
  Optional<Run> runUntilKilled(String line, int moments) {
    try {
      return Optional.of(
          runUntil(
              line,
              moments,
              effect -> true,
              () -> {
                throw new Killed();
              }));
    } catch (Killed killed) {
      return Optional.empty();
    }
  }

  /**
   * From one change on, HBase fails each that is asked of it; the first perhaps after making it.
   */
  Run runUntilHBaseFails(String line, int moments) {
    return runUntil(
        line,
        moments,
        effect -> !effect.matches("\\w+ /.*"),
        () -> {
          throw new IOException("Injected failure");
        });
  }

  private Run runUntil(String line, int moments, Predicate<String> counts, Steps.Action fault) {
    int[] left = {moments};
    cluster.onEffect(
        (moment, effect) -> {
          if (counts.test(effect) && left[0]-- <= 0) {
            struck = true;
            fault.run();
          }
        });
    try {
      return run(line);
    } finally {
      cluster.onEffect(EffectHook.NONE);
    }
  }

  byte[] keyOf(Place place) {
    return keys.key(Place.timeOf(place.hour).toEpochMilli(), List.of(place.id));
  }

  /** Returns the timestamp that the cell has got. */
  long put(Place place, String value) throws IOException {
    table.send(
        List.of(
            new Put(keyOf(place))
                .addColumn(FAMILY, Bytes.toBytes(place.column), Bytes.toBytes(value))));
    return cluster.now();
  }

  long deleteRow(Place place) throws IOException {
    table.send(List.of(new Delete(keyOf(place))));
    return cluster.now();
  }

  void deleteCell(Place place) throws IOException {
    table.send(List.of(new Delete(keyOf(place)).addColumns(FAMILY, Bytes.toBytes(place.column))));
  }

  /** Reads with plain scans, each of what lies below the last one's oldest version of some cell. */
  Versions read() throws IOException {
    Versions versions = new Versions();
    NavigableSet<Long> bounds = new TreeSet<>(Set.of(Long.MAX_VALUE));
    for (Long below = bounds.last(); below != null; below = bounds.lower(below)) {
      try (ResultScanner rows = table.open(new Scan().setTimeRange(0, below))) {
        for (Result row : rows) {
          Place at =
              Place.all()
                  .filter(place -> Arrays.equals(keyOf(place), row.getRow()))
                  .findFirst()
                  .orElseThrow();
          for (Cell cell : row.rawCells()) {
            Place place = new Place(at.hour, at.id, Bytes.toString(CellUtil.cloneQualifier(cell)));
            versions.put(place, cell.getTimestamp(), Bytes.toString(CellUtil.cloneValue(cell)));
            bounds.add(cell.getTimestamp());
          }
        }
      }
    }
    return versions;
  }
}
