package io.saltload.job.hfile;

import io.saltload.internal.key.ByteText;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.TimeRangeTracker;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HFileProtos;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Writes one HFile of version 3 from rows in order. HBase's writer compares and encodes each cell
 * by itself; this one knows that all are Puts at one timestamp, with no tags.
 *
 * <pre>
 * data blocks and bloom chunks; the lower levels of the index;
 * read on opening: the index's root, an empty index of meta blocks, file info, the bloom's meta;
 * a trailer of 4 KiB
 * </pre>
 */
public final class RowwiseHFile implements Closeable {
  private static final int TRAILER_BYTES = 4096;
  private static final int VERSION = (3 << 24) | 3;

  private final FamilyFormat family;
  private final long timestamp;
  private final Configuration conf;
  private final Blocks blocks;
  private final DataBlock block;
  private final BlockIndex index = new BlockIndex();
  private final @Nullable RowBloom bloom;

  private byte[] row = {};
  private byte[] qualifier = {};
  private byte[] blockKey = {};
  private long firstBlock = -1;
  private long lastBlock;
  private long cells;

  public RowwiseHFile(OutputStream file, FamilyFormat family, long timestamp, Configuration conf)
      throws IOException {
    this.family = family;
    this.timestamp = timestamp;
    this.conf = conf;
    blocks = new Blocks(file, family.compression);
    block = new DataBlock(family, timestamp);
    bloom =
        family.hasBloom && conf.getBoolean("io.storefile.bloom.enabled", true)
            ? new RowBloom(blocks, conf)
            : null;
  }

  /** Takes some columns of the next rows: all that they have in this family. */
  public void add(RowCells next, int from, int to) throws IOException {
    requireOrder(next);
    qualifier = next.qualifiers[to - 1];
    block.use(next.qualifiers, from, to);
    for (int cell = from; cell < next.rows * next.columns; cell = block.add(next, cell)) {
      if (block.unencodedBytes >= family.blockBytes) {
        writeBlock();
      }
      if (block.unencodedBytes == 0) {
        byte[] key = next.keys[cell / next.columns];
        int column = cell % next.columns;
        // Below the row's first cell, so that a get of the row reads no earlier block. A file's
        // first key must be a real one.
        blockKey =
            column == from && firstBlock >= 0
                ? new KeyValue(key, Long.MAX_VALUE, KeyValue.Type.Maximum).getKey()
                : block.key(key, next.qualifiers[column]);
      }
    }
    if (bloom != null) {
      bloom.add(next.keys, next.rows);
    }
    cells += (long) next.rows * (to - from);
  }

  private void requireOrder(RowCells next) {
    for (int at = 0; at < next.rows; row = next.keys[at++]) {
      if (Arrays.compareUnsigned(next.keys[at], row) <= 0) {
        throw new IllegalStateException(
            "The row " + ByteText.print(next.keys[at]) + " is out of order");
      }
    }
  }

  private void writeBlock() throws IOException {
    block.finish();
    lastBlock = blocks.offset;
    firstBlock = firstBlock < 0 ? lastBlock : firstBlock;
    index.add(
        blockKey,
        lastBlock,
        blocks.write(
            family.isFastDiff ? BlockType.ENCODED_DATA : BlockType.DATA,
            block.bytes,
            block.length));
    block.clear();
  }

  /** Ends a file that has at least one cell. */
  @SuppressWarnings("EnumOrdinal") // The format names a codec by its ordinal.
  public void finish(String task) throws IOException {
    writeBlock();
    DataOutputBuffer bloomMeta = bloom == null ? null : bloom.finish();
    index.write(blocks, conf.getInt("hfile.index.block.max.size", 128 << 10));
    blocks.write(BlockType.ROOT_INDEX, new DataOutputBuffer());
    long infoOffset = blocks.offset;
    blocks.write(BlockType.FILE_INFO, fileInfo(task));
    if (bloomMeta != null) {
      blocks.write(BlockType.GENERAL_BLOOM_META, bloomMeta);
    }
    DataOutputBuffer trailer = new DataOutputBuffer();
    BlockType.TRAILER.write(trailer);
    HFileProtos.FileTrailerProto.newBuilder()
        .setFileInfoOffset(infoOffset)
        .setLoadOnOpenDataOffset(index.rootOffset)
        .setUncompressedDataIndexSize(index.uncompressedBytes)
        .setTotalUncompressedBytes(blocks.uncompressedBytes + TRAILER_BYTES)
        .setDataIndexCount(index.size())
        .setMetaIndexCount(0)
        .setEntryCount(cells)
        .setNumDataIndexLevels(index.levels)
        .setFirstDataBlockOffset(firstBlock)
        .setLastDataBlockOffset(lastBlock)
        .setComparatorClassName("org.apache.hadoop.hbase.KeyValue$KVComparator")
        .setCompressionCodec(family.compression.ordinal())
        .build()
        .writeDelimitedTo(trailer);
    blocks.writeTrailer(
        ByteBuffer.allocate(TRAILER_BYTES)
            .put(trailer.getData(), 0, trailer.getLength())
            .putInt(TRAILER_BYTES - Integer.BYTES, VERSION)
            .array());
  }

  private DataOutputBuffer fileInfo(String task) throws IOException {
    long now = System.currentTimeMillis();
    Map<byte[], byte[]> info = new TreeMap<>(Arrays::compareUnsigned);
    info.put(Bytes.toBytes("hfile.LASTKEY"), block.key(row, qualifier));
    info.put(Bytes.toBytes("hfile.AVG_KEY_LEN"), Bytes.toBytes((int) (block.keyBytes / cells)));
    info.put(Bytes.toBytes("hfile.AVG_VALUE_LEN"), Bytes.toBytes((int) (block.valueBytes / cells)));
    info.put(Bytes.toBytes("hfile.CREATE_TIME_TS"), Bytes.toBytes(now));
    info.put(HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(now));
    info.put(HStoreFile.BULKLOAD_TASK_KEY, Bytes.toBytes(task));
    info.put(HStoreFile.MAJOR_COMPACTION_KEY, Bytes.toBytes(true));
    info.put(
        HStoreFile.EXCLUDE_FROM_MINOR_COMPACTION_KEY,
        Bytes.toBytes(
            conf.getBoolean("hbase.mapreduce.hfileoutputformat.compaction.exclude", false)));
    info.put(
        HStoreFile.TIMERANGE_KEY,
        TimeRangeTracker.toByteArray(
            TimeRangeTracker.create(TimeRangeTracker.Type.NON_SYNC, timestamp, timestamp)));
    info.put(HStoreFile.EARLIEST_PUT_TS, Bytes.toBytes(timestamp));
    info.put(HStoreFile.DELETE_FAMILY_COUNT, Bytes.toBytes(0L));
    if (family.isFastDiff) {
      info.put(Bytes.toBytes("DATA_BLOCK_ENCODING"), DataBlockEncoding.FAST_DIFF.getNameInBytes());
    }
    if (bloom != null) {
      info.put(HStoreFile.BLOOM_FILTER_TYPE_KEY, Bytes.toBytes(BloomType.ROW.name()));
      info.put(HStoreFile.LAST_BLOOM_KEY, row);
    }
    HFileProtos.FileInfoProto.Builder pairs = HFileProtos.FileInfoProto.newBuilder();
    info.forEach(
        (key, value) ->
            pairs.addMapEntry(
                HBaseProtos.BytesBytesPair.newBuilder()
                    .setFirst(ByteString.copyFrom(key))
                    .setSecond(ByteString.copyFrom(value))));
    DataOutputBuffer out = new DataOutputBuffer();
    out.write(Bytes.toBytes("PBUF"));
    pairs.build().writeDelimitedTo(out);
    return out;
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }
}
