package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Which loads have been given each input file. A row {@code TABLE_ID#file/SHA256(URI)} has a cell
 * for each load, named by its hash, and a second one if the load left some of the records out.
 * Whether that load has finished, and stands, only its record says.
 */
public final class FileIndex {
  private static final int FORMAT = 1;
  private static final String PARTLY = "-partly";

  /** One load's meeting with a file. */
  public static final class Sighting {
    public final String loadHash;

    /** Whether the file is still as it was then. */
    public final boolean unchanged;

    public final boolean whole;

    private Sighting(String loadHash, boolean unchanged, boolean whole) {
      this.loadHash = loadHash;
      this.unchanged = unchanged;
      this.whole = whole;
    }
  }

  private final LedgerTable store;
  private final String tableId;

  FileIndex(LedgerTable store, String tableId) {
    this.store = store;
    this.tableId = tableId;
  }

  public void noteGiven(String loadHash, Collection<SourceFile> files) throws IOException {
    note(loadHash, files);
  }

  public void noteTakenPartly(String loadHash, Collection<SourceFile> files) throws IOException {
    note(loadHash + PARTLY, files);
  }

  private void note(String column, Collection<SourceFile> files) throws IOException {
    store.put(
        files.stream()
            .map(
                file ->
                    new Put(rowOf(file))
                        .addColumn(LedgerTable.FAMILY, Bytes.toBytes(column), stampOf(file)))
            .collect(toList()));
  }

  /** Returns each file's sightings, in the order of the files. */
  public List<List<Sighting>> sightingsOf(List<SourceFile> files) throws IOException {
    List<Result> rows = store.get(files.stream().map(this::rowOf).collect(toList()));
    return IntStream.range(0, files.size())
        .mapToObj(i -> sightings(files.get(i), rows.get(i)))
        .collect(toList());
  }

  private static List<Sighting> sightings(SourceFile file, Result row) {
    List<Sighting> found = new ArrayList<>();
    for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
      String column = Bytes.toString(CellUtil.cloneQualifier(cell));
      if (!column.endsWith(PARTLY)) {
        found.add(
            new Sighting(
                column,
                CellUtil.matchingValue(cell, stampOf(file)),
                !row.containsColumn(LedgerTable.FAMILY, Bytes.toBytes(column + PARTLY))));
      }
    }
    return found;
  }

  private byte[] rowOf(SourceFile file) {
    return Bytes.toBytes(tableId + "#file/" + DigestUtils.sha256Hex(file.uri));
  }

  private static byte[] stampOf(SourceFile file) {
    return Bytes.toBytes(FORMAT + " " + file.length + " " + file.modified);
  }
}
