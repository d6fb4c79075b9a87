package io.saltload.write.load;

import static io.saltload.SaltloadException.badData;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.time.TimeInference;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.layout.Column;
import io.saltload.job.Assignment;
import io.saltload.job.HFileCells;
import io.saltload.job.Job;
import io.saltload.job.Task;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.Loss;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a load would overwrite though their records are for another instant of the
 * same millisecond. Keys do not show that, so it holds the HFiles' time cells against the table's.
 */
final class FinerTimes implements Job<String, FinerTimes.Found> {
  private static final int ROWS_AT_ONCE = 2000;

  static final class Found {
    long rows;
    @Nullable String first;
  }

  private final transient TableDescriptor descriptor;
  private final transient Path folder;
  private final String table;
  private final RowRules rules;
  private final long timestamp;

  private FinerTimes(TableDescriptor descriptor, Path folder, RowRules rules, long timestamp) {
    this.descriptor = descriptor;
    this.folder = folder;
    this.rules = rules;
    this.timestamp = timestamp;
    table = descriptor.getTableName().getNameAsString();
  }

  /** Runs only if this load, or an earlier one among its rows, has such times. */
  static void requireNoConflict(
      TableWork table,
      TableJobs jobs,
      LoadPlan plan,
      WriteRecord load,
      WriteDigest staged,
      Loss loss)
      throws IOException {
    RowRules rules = plan.input.orElseThrow().rules;
    List<Column> columns = rules.storedTimeColumns();
    if (plan.options.replace
        || !rules.keys.template().map(KeyTemplate::endsAtMillis).orElse(true)
        || rules.options.onConflict != RowOptions.OnConflict.FAIL
        || !(load.hasFinerTimes
            || table.ledger.history().writes.stream()
                .anyMatch(
                    other ->
                        other.hasFinerTimes
                            && other.stands()
                            && load.extent().filter(other::touches).isPresent()))
        || RangeProbe.findsNoRow(table.store, staged.ranges())) {
      return;
    }
    if (columns.stream().map(Column::family).distinct().count() != 1) {
      if (loss.overwritten == 0) {
        return;
      }
      throw badData(
          "%,d record(s) would change a stored row of the same id and millisecond, and may be for"
              + " another instant, as the time is not stored; no row was loaded. If they are"
              + " corrections, pass --on-conflict last",
          loss.overwritten);
    }
    Path folder = new Path(staged.hfiles(), columns.get(0).family());
    List<Assignment<String>> files =
        WorkDir.children(folder.getFileSystem(table.cluster.conf()), folder).stream()
            .map(file -> new Assignment<>(file.getPath().toUri().toString()))
            .collect(toList());
    List<Found> found =
        jobs.reportsOf(
            "compare times",
            new FinerTimes(table.descriptor, folder, rules, load.timestamp),
            files,
            null);
    long rows = found.stream().mapToLong(part -> part.rows).sum();
    if (rows > 0) {
      throw badData(
          "%,d record(s) conflict with a stored row of the same id and millisecond; no row was"
              + " loaded. %s. To keep both, load a new table whose --id has the time column too. If"
              + " the new ones correct the stored ones, pass --on-conflict last",
          rows,
          found.stream().flatMap(part -> Stream.ofNullable(part.first)).findFirst().orElseThrow());
    }
  }

  @Override
  public Found run(String uri, Task task) throws IOException {
    Found found = new Found();
    List<Column> wanted =
        rules
            .cells
            .encoderFor(rules.storedTimeColumns().stream().sorted().collect(toList()))
            .cells();
    SortedMap<byte[], List<Cell>> rows = new TreeMap<>(Arrays::compareUnsigned);
    try (HFileCells cells = new HFileCells(task.conf(), new Path(URI.create(uri)))) {
      while (cells.next()) {
        task.heartbeat();
        if (wanted.stream()
            .anyMatch(
                column -> CellUtil.matchingQualifier(cells.cell(), column.qualifierBytes()))) {
          byte[] key = CellUtil.cloneRow(cells.cell());
          if (rows.size() >= ROWS_AT_ONCE && !rows.containsKey(key)) {
            compare(rows, wanted, task, found);
          }
          rows.computeIfAbsent(key, unused -> new ArrayList<>()).add(cells.copy());
        }
      }
    }
    compare(rows, wanted, task, found);
    return found;
  }

  private void compare(
      SortedMap<byte[], List<Cell>> rows, List<Column> wanted, Task task, Found found)
      throws IOException {
    List<Get> gets = new ArrayList<>();
    for (byte[] key : rows.keySet()) {
      Get get = new Get(key).setTimeRange(0, timestamp).setCacheBlocks(false);
      wanted.forEach(column -> get.addColumn(column.familyBytes(), column.qualifierBytes()));
      gets.add(get);
    }
    TimeReader reader = TimeInference.readerOfAny(rules.timeFormats, rules.input);
    for (Result stored : task.table(TableName.valueOf(table)).get(gets)) {
      if (!stored.isEmpty()) {
        String old = timeIn(stored.listCells());
        String own = timeIn(requireNonNull(rows.get(stored.getRow())));
        if (!old.equals(own) && differ(reader, old, own) && found.rows++ == 0) {
          found.first =
              "The row "
                  + ByteText.print(stored.getRow())
                  + " is for "
                  + Printable.quote(old)
                  + ", and the record for "
                  + Printable.quote(own);
        }
      }
    }
    rows.clear();
  }

  private String timeIn(List<Cell> cells) {
    SortedMap<Column, byte[]> values = new TreeMap<>();
    cells.forEach(
        cell ->
            values.put(
                new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
                CellUtil.cloneValue(cell)));
    SortedMap<Column, byte[]> texts = rules.cells.decode(values);
    return rules.storedTimeColumns().stream()
        .map(column -> new String(texts.getOrDefault(column, new byte[0]), UTF_8).strip())
        .collect(joining(" "));
  }

  private static boolean differ(TimeReader reader, String one, String other) {
    try {
      reader.read(one);
      int nanos = reader.nanosPastMillis();
      reader.read(other);
      return nanos != reader.nanosPastMillis();
    } catch (BadRecordException inAnotherFormat) {
      return false;
    }
  }

  @Override
  public Optional<TableDescriptor> hfilesOf() {
    return Optional.of(descriptor);
  }

  @Override
  public List<Path> foldersRead() {
    return List.of(folder);
  }

  @Override
  public Class<String> specType() {
    return String.class;
  }

  @Override
  public Class<Found> reportType() {
    return Found.class;
  }
}
