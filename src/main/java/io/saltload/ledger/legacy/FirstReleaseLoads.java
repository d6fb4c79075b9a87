package io.saltload.ledger.legacy;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.Column;
import io.saltload.job.TableStore;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;

/** Works out what the first release did not record of a load: its files and its columns. */
public final class FirstReleaseLoads {
  /**
   * Reading a load's columns from the table is slow, so only so many of the latest are looked at.
   */
  public static final int MOST_SAMPLED = 20;

  private FirstReleaseLoads() {}

  /**
   * It kept only the first file, their number and a hash, which a guess at the rest can meet.
   * Returns the guesses, given the files that are listed from the first one on.
   */
  public static Stream<List<SourceFile>> guessFiles(
      List<SourceFile> fromFirst, int files, long timestamp) {
    return Stream.of(Long.MAX_VALUE, timestamp)
        .map(
            latest ->
                fromFirst.stream()
                    .filter(file -> file.modified <= latest)
                    .limit(files)
                    .collect(toList()));
  }

  /** Returns the columns of some of its rows. Its cells were all named for their columns. */
  public static Set<String> columnsOf(TableStore table, List<byte[]> keys) throws IOException {
    return table.get(keys.stream().map(Get::new).collect(toList())).stream()
        .filter(row -> !row.isEmpty())
        .flatMap(row -> row.listCells().stream())
        .map(
            cell ->
                new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)).toString())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
