package io.saltload.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Which writes have been given each input file, and what they took of it. Whether a write has
 * finished, and stands, only its record says.
 *
 * <pre>
 * TABLE_ID#file/SHA256(URI)  LOAD_HASH: the file's size and date, from the plan on
 *                            LOAD_HASH-partly: there if an earlier release left records out
 *                            &#64;TIMESTAMP: a {@link FileVersion}, from the build on
 * TABLE_ID#head/HASH         &#64;TIMESTAMP/NUMBER: the version of a file whose first record has that hash
 * </pre>
 */
public final class FileIndex {
  private static final String PARTLY = "-partly";
  private static final String VERSION = "@";

  /** One write's meeting with a file. */
  public static final class Sighting {
    public final WriteRecord write;
    public final FileVersion version;

    public Sighting(WriteRecord write, FileVersion version) {
      this.write = write;
      this.version = version;
    }

    /** Returns whether the write has taken the file, and has not been taken back. */
    public boolean counts() {
      return write.stands() && write.state == WriteState.DONE;
    }

    /** Returns times among which all the records lie that were taken. */
    public TimeWindow span() {
      return version.content != null
          ? version.content.span
          : Objects.requireNonNullElse(write.span, TimeWindow.NONE);
    }
  }

  private final LedgerTable store;
  private final String tableId;

  FileIndex(LedgerTable store, String tableId) {
    this.store = store;
    this.tableId = tableId;
  }

  public void noteGiven(String loadHash, Collection<SourceFile> files) throws IOException {
    store.put(
        files.stream()
            .map(
                file ->
                    new Put(rowOf(hashOf(file.uri)))
                        .addColumn(
                            LedgerTable.FAMILY,
                            Bytes.toBytes(loadHash),
                            Bytes.toBytes(FileVersion.stampOf(file))))
            .collect(toList()));
  }

  public void noteTaken(WriteRecord write, Map<SourceFile, FileVersion> files) throws IOException {
    List<Put> puts = new ArrayList<>();
    String column = VERSION + write.timestamp;
    int number = 0;
    for (Map.Entry<SourceFile, FileVersion> file : files.entrySet()) {
      FileVersion version = file.getValue();
      version.path = hashOf(file.getKey().uri);
      puts.add(LedgerTable.withCell(new Put(rowOf(version.path)), Bytes.toBytes(column), version));
      if (version.content != null && version.content.records > 0) {
        puts.add(
            LedgerTable.withCell(
                new Put(rowOf(version.content.head)),
                Bytes.toBytes(column + "/" + number),
                version));
      }
      number++;
    }
    store.put(puts);
  }

  /** Returns the sightings of each of these URIs, the latest first. */
  public List<List<Sighting>> sightingsOf(List<String> uris, History history) throws IOException {
    // A URI without a host has two spellings, and a file goes under the one that its load saw.
    return sightingsIn(
        uris.stream()
            .map(
                uri ->
                    Stream.of(
                            uri.replaceFirst("^([^:/]+):///", "$1:/"),
                            uri.replaceFirst("^([^:/]+):/(?!/)", "$1:///"))
                        .distinct()
                        .map(FileIndex::hashOf)
                        .map(this::rowOf)
                        .collect(toList()))
            .collect(toList()),
        history);
  }

  /** Returns the sightings of the paths that these versions had. */
  public List<List<Sighting>> sightingsBeside(List<FileVersion> versions, History history)
      throws IOException {
    return sightingsIn(
        versions.stream()
            .map(version -> List.of(rowOf(requireNonNull(version.path))))
            .collect(toList()),
        history);
  }

  /** Returns the sightings of the files, under any name, whose first records had these hashes. */
  public List<List<Sighting>> sightingsOfHeads(List<Long> heads, History history)
      throws IOException {
    return sightingsIn(heads.stream().map(head -> List.of(rowOf(head))).collect(toList()), history);
  }

  private List<List<Sighting>> sightingsIn(List<List<byte[]>> rowsOfEach, History history)
      throws IOException {
    Map<String, List<WriteRecord>> byHash =
        history.writes.stream().collect(Collectors.groupingBy(write -> write.hash));
    List<List<Sighting>> all = new ArrayList<>();
    Iterator<Result> rows =
        store.get(rowsOfEach.stream().flatMap(List::stream).collect(toList())).iterator();
    for (List<byte[]> own : rowsOfEach) {
      List<Sighting> found = new ArrayList<>();
      own.forEach(unused -> found.addAll(sightingsIn(rows.next(), history, byHash)));
      found.sort(Comparator.comparingLong(sighting -> -sighting.write.timestamp));
      all.add(found);
    }
    return all;
  }

  private static List<Sighting> sightingsIn(
      Result row, History history, Map<String, List<WriteRecord>> byHash) {
    List<Sighting> found = new ArrayList<>();
    for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
      String column = Bytes.toString(CellUtil.cloneQualifier(cell));
      String value = Bytes.toString(CellUtil.cloneValue(cell));
      if (column.startsWith(VERSION)) {
        history
            .at(Long.parseLong(column.substring(1).split("/", 2)[0]))
            .ifPresent(
                write -> found.add(new Sighting(write, Json.read(value, FileVersion.class))));
      }
      for (WriteRecord write : byHash.getOrDefault(column, List.of())) {
        if (!has(row, VERSION + write.timestamp)) {
          found.add(
              new Sighting(
                  write,
                  new FileVersion(
                      value,
                      has(row, column + PARTLY) ? partOf(write, history) : TimeWindow.ALL,
                      write.timestamp)));
        }
      }
    }
    return found;
  }

  /**
   * The release kept no window, but it held the load's rows. Within those, only another window of
   * its backfill could have a file's records.
   */
  private static TimeWindow partOf(WriteRecord write, History history) {
    boolean lacksAWindow =
        write.range != null
            && history.writes.stream()
                .anyMatch(
                    other ->
                        Objects.equals(other.range, write.range)
                            && (other.undone || other.state != WriteState.DONE));
    return write.span == null || lacksAWindow ? TimeWindow.NONE : write.span;
  }

  private static boolean has(Result row, String column) {
    return row.containsColumn(LedgerTable.FAMILY, Bytes.toBytes(column));
  }

  private static String hashOf(String uri) {
    return DigestUtils.sha256Hex(uri);
  }

  private byte[] rowOf(String pathHash) {
    return Bytes.toBytes(tableId + "#file/" + pathHash);
  }

  private byte[] rowOf(long head) {
    return Bytes.toBytes(tableId + "#head/" + Long.toHexString(head));
  }
}
