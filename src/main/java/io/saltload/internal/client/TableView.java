package io.saltload.internal.client;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Argument;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** A salted table as one descriptor has it: which keys and key ranges a request stands for. */
final class TableView {
  final TableDescriptor descriptor;
  final TableLayout layout;

  TableView(TableDescriptor descriptor, TableLayout layout) {
    this.descriptor = descriptor;
    this.layout = layout;
  }

  RowDecoder decoder(ScanQuery query) {
    return new RowDecoder(layout.keys().format(), layout.cells(), query, descriptor);
  }

  byte[] key(Instant time, List<String> idValues) {
    requireWholeId(idValues);
    return layout.keys().key(time, idValues);
  }

  /** Tells whether the query's rows can be found only by reading every key of its window. */
  boolean needsSearch(ScanQuery query) {
    return query.latest && !layout.keys().format().groupsIds();
  }

  List<KeyRange> rangesOf(ScanQuery query) {
    if (query.latest || !query.ids.isEmpty() || !query.window.equals(TimeWindow.ALL)) {
      layout.keys().requireSalted("A read by time or id");
    }
    if (layout.keys().template().isPresent()) {
      return List.of(
          query.after == null
              ? query.keys
              : query.keys.intersect(decoder(query).beyond(query.after)));
    }
    query.ids.forEach(this::requireWholeId);
    if (query.latest && layout.isStored() && layout.keys().idColumns().isEmpty()) {
      throw badOptions(
          "Table %s has no id columns, so each row is the latest of its id; for the newest rows,"
              + " read it in reverse with a limit",
          descriptor.getTableName());
    }
    byte[] after = query.after;
    if (after != null && KeyLayout.saltOf(after) < 0) {
      throw badOptions(
          "Cannot page, as %s %s is not a salted key; pass the last key of the page before",
          Argument.CURSOR, Printable.quote(ByteText.print(after)));
    }
    RowDecoder decoder = decoder(query);
    return query.scope().ranges(layout.keys()).stream()
        .map(
            range ->
                after == null
                    ? range
                    : range.intersect(beyond(after, KeyLayout.saltOf(range.start()), decoder)))
        .map(query.keys::intersect)
        .collect(toList());
  }

  private static KeyRange beyond(byte[] cursor, int bucket, RowDecoder decoder) {
    boolean reverse = decoder.query.reverse;
    byte[] key = KeyLayout.withSalt(bucket, cursor);
    // Under random salts another bucket may hold the same time and id; the salt orders those.
    boolean tieComesLater =
        reverse ? bucket < KeyLayout.saltOf(cursor) : bucket > KeyLayout.saltOf(cursor);
    return tieComesLater ? KeyRange.beyond(key, true, reverse) : decoder.beyond(key);
  }

  private void requireWholeId(List<String> values) {
    List<String> columns = layout.keys().idColumns();
    if (layout.isStored()
        ? values.size() != (layout.keys().hashesContent() ? 1 : columns.size())
        : values.isEmpty()) {
      throw badOptions(
          "An id in table %s is %s, but %d value(s) were given; pass %s once for each",
          descriptor.getTableName(),
          layout.keys().template().isPresent()
              ? "the columns of " + layout.keys()
              : columns.isEmpty()
                  ? "the last part of the key"
                  : "made of " + String.join(", ", columns),
          values.size(),
          Argument.ID_VALUE);
    }
  }
}
