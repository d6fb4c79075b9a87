package io.saltload.job.hfile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * The first key, place and size of each of some blocks. It stays in memory until its file ends.
 *
 * <pre>
 * root:  for each entry: offset (8 bytes), size (4), the key after its length;
 *        with levels below it, the middle key's leaf: offset (8), size (4), entry (4)
 * other: count (4), where each entry starts and the last ends (4 each),
 *        for each entry: offset (8), size (4), key
 * </pre>
 */
final class BlockIndex {
  private static final int PLACE_BYTES = Long.BYTES + Integer.BYTES;

  /**
   * However large its keys, a block takes this many, so that each level is smaller than the last.
   */
  private static final int FEWEST_ENTRIES = 2;

  private static final class Entry {
    final byte[] key;
    final long offset;
    final int size;

    Entry(byte[] key, long offset, int size) {
      this.key = key;
      this.offset = offset;
      this.size = size;
    }
  }

  /** Known once the index is written. */
  int levels = 1;

  long uncompressedBytes;
  long rootOffset;

  private List<Entry> entries = new ArrayList<>();

  void add(byte[] key, long offset, int size) {
    entries.add(new Entry(key, offset, size));
  }

  /** Returns the entries of the root. */
  int size() {
    return entries.size();
  }

  /** Writes as many levels as it takes for the root to fit a block. */
  void write(Blocks blocks, int blockBytes) throws IOException {
    DataOutputBuffer middle = new DataOutputBuffer();
    for (; endOfBlock(0, blockBytes) < entries.size(); levels++) {
      List<Entry> above = new ArrayList<>();
      int half = (entries.size() - 1) / 2;
      for (int start = 0, end; start < entries.size(); start = end) {
        end = endOfBlock(start, blockBytes);
        Entry block = writeBlock(blocks, entries.subList(start, end));
        above.add(block);
        if (levels == 1 && start <= half && half < end) {
          middle.writeLong(block.offset);
          middle.writeInt(block.size);
          middle.writeInt(half - start);
        }
      }
      entries = above;
    }
    DataOutputBuffer root = new DataOutputBuffer();
    writeAsRoot(root);
    middle.writeTo(root);
    rootOffset = blocks.offset;
    uncompressedBytes += root.getLength();
    blocks.write(BlockType.ROOT_INDEX, root);
  }

  private int endOfBlock(int start, int blockBytes) {
    int end = start;
    for (long bytes = 0;
        end < entries.size() && (bytes < blockBytes || end - start < FEWEST_ENTRIES);
        end++) {
      bytes += Integer.BYTES + PLACE_BYTES + entries.get(end).key.length;
    }
    return end;
  }

  private Entry writeBlock(Blocks blocks, List<Entry> part) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    out.writeInt(part.size());
    int start = 0;
    for (Entry entry : part) {
      out.writeInt(start);
      start += PLACE_BYTES + entry.key.length;
    }
    out.writeInt(start);
    for (Entry entry : part) {
      out.writeLong(entry.offset);
      out.writeInt(entry.size);
      out.write(entry.key);
    }
    uncompressedBytes += out.getLength();
    return new Entry(
        part.get(0).key,
        blocks.offset,
        blocks.write(levels == 1 ? BlockType.LEAF_INDEX : BlockType.INTERMEDIATE_INDEX, out));
  }

  void writeAsRoot(DataOutputBuffer out) throws IOException {
    for (Entry entry : entries) {
      out.writeLong(entry.offset);
      out.writeInt(entry.size);
      Bytes.writeByteArray(out, entry.key);
    }
  }
}
