package io.saltload.internal.client;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Argument;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;

/**
 * Finds the newest row of each id in a time-first table: reads the window's keys, and then gets
 * those rows.
 */
final class LatestSearch {
  private static final int MOST_IDS = 1_000_000;
  private static final int ROWS_PER_CALL = 16;

  private LatestSearch() {}

  static Stream<DecodedRow> stream(
      OpenTable table, Stream<DecodedRow> everyKey, RowDecoder decoder) {
    ScanQuery query = decoder.query;
    Comparator<byte[]> order =
        query.reverse ? MergedScan.AFTER_SALT.reversed() : MergedScan.AFTER_SALT;
    byte[] after = query.after;
    List<byte[]> keys =
        newestKeys(everyKey).stream()
            .filter(key -> after == null || order.compare(key, after) > 0)
            .sorted(order)
            .collect(toList());
    return IntStream.iterate(0, from -> from < keys.size(), from -> from + ROWS_PER_CALL)
        .boxed()
        .flatMap(
            from ->
                get(
                    table,
                    decoder,
                    keys.subList(from, Math.min(keys.size(), from + ROWS_PER_CALL))))
        .limit(query.limit);
  }

  private static Collection<byte[]> newestKeys(Stream<DecodedRow> rows) {
    Map<String, byte[]> newest = new HashMap<>();
    try (rows) {
      rows.filter(row -> row.time().isPresent())
          .forEach(
              row -> {
                newest.put(String.join("\n", row.id()), row.keyBytes());
                if (newest.size() > MOST_IDS) {
                  throw badOptions(
                      "The latest rows are over the limit of 1,000,000 ids for a time-first table;"
                          + " narrow %s, or use an id-first table",
                      Argument.TIME_AND_ID);
                }
              });
    }
    return newest.values();
  }

  private static Stream<DecodedRow> get(OpenTable source, RowDecoder decoder, List<byte[]> keys) {
    try (Table table = source.connection.getTable(source.name)) {
      return Arrays.stream(
              table.get(
                  keys.stream()
                      .map(key -> new Get(key).setFilter(decoder.filter))
                      .collect(toList())))
          .flatMap(row -> decoder.decode(row).stream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
