package io.saltload.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.client.SaltedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Connection;

/**
 * Puts, gets, scans and pages the rows of a salted table, in one order over all buckets: by time
 * and then id, or in an id-first table by id and then time.
 *
 * <p>Each call goes by the layout that the table has then, even if a load or an undo has changed
 * its types or id columns since it was opened. That takes a call to HBase's master for each get,
 * page or batch of puts, and for each batch of a scan.
 *
 * <p>Safe to share between threads. It needs only the HBase client at run time. A request that does
 * not fit the table throws {@link SaltloadException}; a time or id value that no key can hold
 * throws {@link IllegalArgumentException}.
 */
public final class SaltedTable implements AutoCloseable {
  private final SaltedRows table;

  private SaltedTable(SaltedRows table) {
    this.table = table;
  }

  /**
   * Opens {@code [NAMESPACE:]TABLE} with its stored layout. The connection stays the caller's to
   * close.
   */
  public static SaltedTable open(Connection connection, String name) throws IOException {
    return new SaltedTable(SaltedRows.open(connection, name, null));
  }

  /**
   * Opens a table that may have no stored layout. If its salts are not Saltload's, it can only be
   * scanned.
   */
  public static SaltedTable open(Connection connection, String name, int buckets)
      throws IOException {
    return new SaltedTable(SaltedRows.open(connection, name, buckets));
  }

  /**
   * Returns the key for a time and id. In a table without id columns, the id is the hash in the
   * key.
   */
  public byte[] key(Instant time, String... idValues) throws IOException {
    return table.key(time, idValues);
  }

  /** Writes one row, and returns its key as {@link TableRow#key} prints it. */
  public String put(NewRow row) throws IOException {
    return put(List.of(row)).get(0);
  }

  /**
   * Writes rows in one batch, and returns their keys. If it fails, some rows may have been written.
   */
  public List<String> put(List<NewRow> rows) throws IOException {
    return table.put(rows.stream().map(NewRow::toPut).collect(toList()));
  }

  /** Returns the row with this time and id. */
  public Optional<TableRow> get(Instant time, String... idValues) throws IOException {
    return table.get(time, idValues).map(TableRow::new);
  }

  /**
   * Streams rows in order, in bounded memory. Close the stream. It throws {@link
   * UncheckedIOException}.
   */
  public Stream<TableRow> scan(RowQuery query) {
    try {
      return table.scan(query.query).map(TableRow::new);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the query's first {@code size} rows, whatever its limit. A late page costs what the
   * first does.
   */
  public Page page(RowQuery query, int size) throws IOException {
    if (size < 1) {
      throw new IllegalArgumentException("A page needs at least 1 row, not " + size);
    }
    try (Stream<TableRow> stream = scan(query.limit(size + 1L))) {
      List<TableRow> rows = stream.collect(toList());
      return new Page(rows.subList(0, Math.min(size, rows.size())), rows.size() > size);
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** Ends the threads that read buckets. */
  @Override
  public void close() {
    table.close();
  }
}
