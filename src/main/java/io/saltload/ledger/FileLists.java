package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.job.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The files that each load was given, as JSON in rows {@code TABLE_ID#files/LOAD_HASH/PAGE}.
 * Earlier releases kept only the first file's name.
 */
public final class FileLists {
  private static final int FILES_PER_ROW = 500;

  private final LedgerTable store;
  private final String tableId;

  FileLists(LedgerTable store, String tableId) {
    this.store = store;
    this.tableId = tableId;
  }

  public void store(String loadHash, List<SourceFile> files) throws IOException {
    List<Put> pages = new ArrayList<>();
    for (int from = 0; from < files.size(); from += FILES_PER_ROW) {
      Put page =
          new Put(
              Bytes.toBytes(
                  String.format(Locale.ROOT, "%s%06d", prefixOf(loadHash), pages.size())));
      pages.add(
          LedgerTable.withCell(
              page,
              LedgerTable.DETAIL,
              files
                  .subList(from, Math.min(files.size(), from + FILES_PER_ROW))
                  .toArray(SourceFile[]::new)));
    }
    store.put(pages);
  }

  /** Returns a load's files as they were then, in the order of their paths. */
  public List<SourceFile> of(WriteRecord write) throws IOException {
    return pagesOf(write).stream().flatMap(FileLists::filesIn).collect(toList());
  }

  /** Takes the files out whose names must no longer be shown. */
  public void erase(WriteRecord write, Predicate<String> isErased) throws IOException {
    for (Result page : pagesOf(write)) {
      SourceFile[] kept =
          filesIn(page).filter(file -> !isErased.test(file.shownName())).toArray(SourceFile[]::new);
      if (kept.length < filesIn(page).count()) {
        store.put(List.of(LedgerTable.withCell(new Put(page.getRow()), LedgerTable.DETAIL, kept)));
      }
    }
  }

  private List<Result> pagesOf(WriteRecord write) throws IOException {
    return store.scan(LedgerTable.cellsUnder(prefixOf(write.hash), LedgerTable.DETAIL));
  }

  private static Stream<SourceFile> filesIn(Result page) {
    return Arrays.stream(Json.read(Bytes.toString(page.value()), SourceFile[].class));
  }

  private String prefixOf(String loadHash) {
    return tableId + "#files/" + loadHash + "/";
  }
}
