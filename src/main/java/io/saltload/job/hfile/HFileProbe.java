package io.saltload.job.hfile;

import static java.util.stream.Collectors.toList;

import io.saltload.job.Versions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.BloomFilter;
import org.apache.hadoop.hbase.util.BloomFilterFactory;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Keeps the first, the last and some more of the rows that go into an HFile, and has HBase's reader
 * find them in it.
 */
public final class HFileProbe {
  private static final int MOST_SAMPLES = 32;

  private List<byte[]> samples = new ArrayList<>();
  private byte[] last = {};
  private long rows;
  private long stride = 1;

  /** Takes each row once, in order. */
  public void add(byte[] row) {
    last = row;
    if ((rows++ & (stride - 1)) == 0) {
      samples.add(row);
      if (samples.size() > MOST_SAMPLES) {
        samples =
            IntStream.iterate(0, i -> i < samples.size(), i -> i + 2)
                .mapToObj(samples::get)
                .collect(Collectors.toCollection(ArrayList::new));
        stride *= 2;
      }
    }
  }

  /**
   * Fails unless each is found through the index and any bloom filter, and the file has this many
   * cells.
   */
  public void require(Configuration conf, Path file, long cells) throws IOException {
    try (HFile.Reader reader =
            HFile.createReader(file.getFileSystem(conf), file, CacheConfig.DISABLED, true, conf);
        HFileScanner scanner = Versions.scannerOf(reader, conf, true)) {
      boolean hasBloom =
          BloomType.ROW
              .name()
              .equals(Bytes.toString(reader.getHFileInfo().get(HStoreFile.BLOOM_FILTER_TYPE_KEY)));
      BloomFilter bloom =
          hasBloom
              ? BloomFilterFactory.createFromMeta(reader.getGeneralBloomFilterMetadata(), reader)
              : null;
      boolean sound =
          reader.getEntries() == cells
              && Arrays.equals(reader.getFirstRowKey().orElse(null), samples.get(0))
              && Arrays.equals(reader.getLastRowKey().orElse(null), last);
      for (byte[] row : Stream.concat(samples.stream(), Stream.of(last)).collect(toList())) {
        sound =
            sound
                && finds(scanner, row)
                && (bloom == null || bloom.contains(row, 0, row.length, null));
      }
      if (!sound) {
        throw new IOException("HBase's reader does not find the rows that were written to " + file);
      }
    }
  }

  /** A seek ends at the last cell before the key, or before the file, or at a block's start. */
  private static boolean finds(HFileScanner scanner, byte[] row) throws IOException {
    int where = scanner.seekTo(KeyValueUtil.createFirstOnRow(row));
    boolean stands = where == -1 ? scanner.seekTo() : (where != 1 || scanner.next());
    return stands && CellUtil.matchingRows(scanner.getCell(), row);
  }
}
