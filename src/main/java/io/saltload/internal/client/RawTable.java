package io.saltload.internal.client;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Argument;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Reads any table by its raw keys, in key order. Safe to share between threads. */
public final class RawTable implements AutoCloseable {
  private final OpenTable table;

  private RawTable(OpenTable table) {
    this.table = table;
  }

  /** Opens {@code [NAMESPACE:]TABLE}. The connection stays the caller's to close. */
  public static RawTable open(Connection connection, String name) throws IOException {
    return new RawTable(new OpenTable(connection, name));
  }

  /** Returns all of a row's columns, or the named ones, decoded if the table's layout says how. */
  public Optional<DecodedRow> getColumns(byte[] key, String... columns) throws IOException {
    return CheckedRead.only(
        table,
        ScanQuery.all().columns(columns),
        (descriptor, query) -> asColumns(descriptor, query).get(table, key).stream());
  }

  /** Streams rows with their cells as they are stored. Close the stream. */
  public Stream<DecodedRow> scan(ScanQuery query) {
    return scan(query, asStored(table.known(), query));
  }

  /** Like {@link #scan}, but decodes the cells if the table's layout says how. */
  public Stream<DecodedRow> scanColumns(ScanQuery query) throws IOException {
    return CheckedRead.stream(
        table, query, (descriptor, rest) -> scan(rest, asColumns(descriptor, rest)));
  }

  private static RowDecoder asColumns(TableDescriptor descriptor, ScanQuery query) {
    return TableLayout.storedIn(descriptor)
        .map(layout -> new RowDecoder(layout.keys().format(), layout.cells(), query, descriptor))
        .orElse(asStored(descriptor, query));
  }

  private static RowDecoder asStored(TableDescriptor descriptor, ScanQuery query) {
    return new RowDecoder(
        TableLayout.keyFormatIn(descriptor), CellFormat.COLUMNS, query, descriptor);
  }

  private Stream<DecodedRow> scan(ScanQuery query, RowDecoder decoder) {
    if (query.latest || !query.ids.isEmpty() || !query.window.equals(TimeWindow.ALL)) {
      throw badOptions(
          "A raw scan knows no times or ids; leave out %s, or do not scan it raw",
          Argument.TIME_AND_ID);
    }
    KeyRange range =
        query.after == null ? query.keys : query.keys.intersect(decoder.beyond(query.after));
    return MergedScan.stream(table, decoder, List.of(range));
  }

  @Override
  public void close() {
    table.close();
  }
}
