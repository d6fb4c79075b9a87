package io.saltload.internal.client;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Merges key ranges, read in parallel, into one stream ordered by the bytes after the salt. */
final class MergedScan extends Spliterators.AbstractSpliterator<DecodedRow> {
  /** Shared by all ranges, each of which holds two batches at most. */
  private static final long BUFFER_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final long MOST_BATCH_BYTES = 2 << 20;
  private static final int FIRST_BATCH_ROWS = 64;

  static final Comparator<byte[]> AFTER_SALT = MergedScan::compare;

  private final List<RangeCursor> cursors = new ArrayList<>();
  private final PriorityQueue<RangeCursor> heads;

  /** Cursors that must move on before the next row can be chosen. */
  private final Queue<RangeCursor> spent = new ArrayDeque<>();

  private final RowDecoder decoder;
  private long rowsLeft;

  private MergedScan(OpenTable table, RowDecoder decoder, List<KeyRange> ranges) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.decoder = decoder;
    long limit = decoder.query.limit;
    rowsLeft = limit;
    Comparator<RangeCursor> order = (a, b) -> compare(a.current().getRow(), b.current().getRow());
    heads = new PriorityQueue<>(decoder.query.reverse ? order.reversed() : order);
    for (KeyRange range : ranges) {
      // A bucket's share of the limit, and room for chance.
      int firstRows =
          (int) Math.min(limit, 2 * Math.min(limit / ranges.size(), FIRST_BATCH_ROWS) + 4);
      cursors.add(
          new RangeCursor(
              table,
              decoder,
              range,
              firstRows,
              Math.min(MOST_BATCH_BYTES, BUFFER_BYTES / 2 / ranges.size())));
    }
    spent.addAll(cursors);
  }

  static Stream<DecodedRow> stream(OpenTable table, RowDecoder decoder, List<KeyRange> ranges) {
    MergedScan scan =
        new MergedScan(
            table, decoder, ranges.stream().filter(range -> !range.isEmpty()).collect(toList()));
    return StreamSupport.stream(scan, false)
        .onClose(() -> scan.cursors.forEach(RangeCursor::cancel));
  }

  /** The salt breaks ties, which only tables with random salts have. */
  private static int compare(byte[] a, byte[] b) {
    int order =
        Arrays.compareUnsigned(
            a, KeyLayout.SALT_LENGTH, a.length, b, KeyLayout.SALT_LENGTH, b.length);
    return order != 0 ? order : Arrays.compareUnsigned(a, b);
  }

  @Override
  public boolean tryAdvance(Consumer<? super DecodedRow> action) {
    while (rowsLeft > 0) {
      refill();
      RangeCursor first = heads.poll();
      if (first == null) {
        break;
      }
      spent.add(first);
      Optional<DecodedRow> row = decoder.decode(first.current());
      if (row.isPresent()) {
        rowsLeft--;
        action.accept(row.get());
        return true;
      }
    }
    return false;
  }

  private void refill() {
    try {
      for (RangeCursor cursor = spent.peek(); cursor != null; cursor = spent.peek()) {
        if (cursor.advance()) {
          heads.add(cursor);
        }
        spent.remove();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
