package io.saltload.testing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TableLayout;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A table in memory with the id {@code id}, and files of records that are written as {@code HH:MM
 * id v}.
 */
public final class MemoryFeed {
  public final MemoryCluster cluster = new MemoryCluster();

  public Run run(String line, Object... values) {
    return MemoryCommands.run(cluster, line + " --table t", values);
  }

  /** Returns the names of the files in /in that a run has held. */
  public static List<String> held(Run run) {
    return run.exits(3).each("filesHeld", "path").stream()
        .map(path -> path.replace("mem:/in/", ""))
        .collect(toList());
  }

  /** Runs a load or a backfill. */
  public Run write(String line) {
    return run(line + " --time t --id id --buckets 2");
  }

  /** Runs a load until its driver dies. */
  public void kill(String moment, String line) {
    assertThatThrownBy(
            () ->
                MemoryCommands.run(
                    cluster,
                    At.dies(moment),
                    Run.words(line + " --time t --id id --buckets 2 --table t")))
        .isInstanceOf(At.Death.class);
  }

  public Path file(String path, String... records) throws IOException {
    return cluster.write(
        path,
        Arrays.stream(records)
            .map(record -> "2024-01-01T" + record.replace(' ', ',') + "\n")
            .collect(joining("", "t,id,v\n", "")));
  }

  /** Returns the rows in time order, each with its cells but for the time and the id. */
  public List<String> rows() throws IOException {
    TableLayout layout = TableLayout.storedIn(cluster.table("t").require()).orElseThrow();
    KeyFormat format = layout.keys().format();
    List<String> rows = new ArrayList<>();
    try (ResultScanner scanner = cluster.table("t").open(new Scan())) {
      for (Result row : scanner) {
        SortedMap<Column, byte[]> cells = new TreeMap<>();
        row.listCells()
            .forEach(
                cell ->
                    cells.put(
                        new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
                        CellUtil.cloneValue(cell)));
        rows.add(
            Instant.ofEpochMilli(format.timeOf(row.getRow()).orElseThrow())
                    .toString()
                    .substring(11, 16)
                + " "
                + String.join("|", format.idOf(row.getRow()))
                + layout.cells().decode(cells).entrySet().stream()
                    .filter(cell -> !List.of("t", "id").contains(cell.getKey().qualifier()))
                    .map(cell -> " " + Bytes.toString(cell.getValue()))
                    .collect(joining()));
      }
    }
    Collections.sort(rows);
    return rows;
  }
}
