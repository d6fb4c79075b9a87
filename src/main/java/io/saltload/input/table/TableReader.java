package io.saltload.input.table;

import static java.util.Objects.requireNonNull;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.GuardedPattern;
import io.saltload.input.record.NamedValues;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.source.CountingReader;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.RawTable;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Reads some regions of a table as they are now, each row as one record. */
final class TableReader extends CountingReader {
  private final TableSource source;

  private final RowRecords records;
  private final @Nullable GuardedPattern pattern;
  private final Fields groups = new Fields(null);
  private final NamedValues record;
  private final Connection connection;
  private final Stream<DecodedRow> stream;
  private final Iterator<DecodedRow> rows;
  private byte[] key = {};
  private @Nullable BadRecordException reject;

  TableReader(TableSource source, SourceOpener opener, InputSlice slice) throws IOException {
    super(opener, slice);
    this.source = source;

    records =
        new RowRecords(source.family, source.keys == null ? List.of() : source.keys.idColumns());
    pattern =
        opener.options.keyPattern == null
            ? null
            : new GuardedPattern("--key-pattern", opener.options.keyPattern);
    record = new NamedValues(opener.options.nullText);
    connection = ConnectionFactory.createConnection(opener.conf);
    try {
      Optional<KeyRange> range = source.rangeOf(slice);
      stream =
          range.isEmpty()
              ? Stream.empty()
              : scan(connection, source, ScanQuery.all().within(range.get()).uncached());
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
    rows = stream.iterator();
  }

  /**
   * Without a window it goes by raw keys, so that a row outside the buckets is rejected and not
   * missed.
   */
  private static Stream<DecodedRow> scan(Connection connection, TableSource source, ScanQuery query)
      throws IOException {
    if (source.window.covers(TimeWindow.ALL)) {
      RawTable table = RawTable.open(connection, source.table);
      return table.scanColumns(query).onClose(table::close);
    }
    SaltedRows table = SaltedRows.open(connection, source.table, null);
    return table
        .scan(
            query
                .from(Instant.ofEpochMilli(source.window.from()))
                .to(Instant.ofEpochMilli(source.window.to())))
        .onClose(table::close);
  }

  @Override
  protected boolean advance() throws IOException {
    try {
      if (!rows.hasNext()) {
        return false;
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    read(rows.next());
    return true;
  }

  private void read(DecodedRow row) {
    key = row.keyBytes();
    reject = null;
    Map<String, byte @Nullable []> fields =
        source.keys != null ? records.fromKey(row) : groupsOf(row);
    if (source.keys != null && source.keys.idColumns().isEmpty()) {
      fields.put(OwnColumns.ID, RowRecords.hashOf(row));
    }
    fields.put(OwnColumns.KEY, key);
    records.addCells(row, fields, true);
    record.clear();
    fields.forEach(record::add);
  }

  private Map<String, byte @Nullable []> groupsOf(DecodedRow row) {
    Map<String, byte @Nullable []> fields = new LinkedHashMap<>();
    if (pattern != null) {
      try {
        groups.clear();
        pattern.addTo(groups, row.key());
        for (int i = 0; i < groups.count(); i++) {
          fields.put(
              pattern.names.get(i), groups.isNull(i) ? null : ByteText.parse(groups.text(i)));
        }
      } catch (BadRecordException unmatched) {
        reject = unmatched;
      }
    }
    return fields;
  }

  @Override
  protected Fields ownFields() throws BadRecordException {
    if (reject != null) {
      throw reject;
    }
    return record.fields();
  }

  @Override
  public byte[] raw() {
    return record.asJson();
  }

  @Override
  public String hint() {
    return reject != null ? "" : ". Its key is " + Printable.quote(ByteText.print(key));
  }

  @Override
  public void close() throws IOException {
    try (connection) {
      stream.close();
    }
  }
}
