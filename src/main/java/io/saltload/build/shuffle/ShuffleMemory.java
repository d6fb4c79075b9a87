package io.saltload.build.shuffle;

/**
 * Sizes a mapper's buffer and chunks. A reducer holds one open chunk for each flush of each mapper,
 * so its memory is shared out among all the flushes that are expected.
 */
public final class ShuffleMemory {
  private static final int LARGEST_CHUNK = 64 << 10;
  private static final int SMALLEST_BUFFER = 4 << 20;
  private static final int LARGEST_BUFFER = 64 << 20;

  /** A packed row in memory is about this much larger than its text. */
  private static final int EXPANSION = 2;

  final long bufferBytes;
  private final long reducerBytesPerMapper;
  private final long expectedFlushes;
  private final long largestSplitBytes;

  public ShuffleMemory(long mapperHeap, long reducerHeap, int mappers, long largestSplitBytes) {
    this.largestSplitBytes = largestSplitBytes;
    reducerBytesPerMapper = reducerHeap / 8 / mappers;
    // The collector copies buffered rows, so buffer no more than it takes to get full-sized chunks.
    long forFullChunks =
        2L * LARGEST_CHUNK * EXPANSION * largestSplitBytes / Math.max(1, reducerBytesPerMapper);
    bufferBytes =
        Math.min(
            Math.min(LARGEST_BUFFER, mapperHeap / 8), Math.max(SMALLEST_BUFFER, forFullChunks));
    expectedFlushes = 1 + EXPANSION * largestSplitBytes / bufferBytes;
  }

  /**
   * Returns a generous guess at a mapper's output. Keys and tags compress well, so only short rows,
   * whose keys outweigh their text, come near it.
   */
  public long emittedBytes() {
    return largestSplitBytes * 3 / 2;
  }

  /**
   * Returns the most bytes for a chunk of a mapper's nth flush, from 1. A chunk has at least one
   * row.
   */
  public long chunkBytes(long flush) {
    // Text may decompress to far more than was expected. Shrinking by the square keeps the sum
    // bounded.
    double overrun = Math.max(1, flush / (double) expectedFlushes);
    return (long)
        Math.min(LARGEST_CHUNK, reducerBytesPerMapper / (2 * expectedFlushes * overrun * overrun));
  }
}
