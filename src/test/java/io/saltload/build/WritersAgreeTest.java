package io.saltload.build;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.job.Codecs;
import io.saltload.job.TableStore;
import io.saltload.job.Task;
import io.saltload.job.Versions;
import io.saltload.job.hfile.FamilyFormat;
import io.saltload.job.hfile.HFileProbe;
import io.saltload.job.hfile.RowCells;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.fs.HFileSystem;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.BloomFilter;
import org.apache.hadoop.hbase.util.BloomFilterFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.VersionInfo;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Gives Saltload's writer and HBase's the same random cells, and asks HBase's reader the same of
 * both files.
 */
class WritersAgreeTest {
  private static final byte[] FAMILY = Bytes.toBytes("fam");
  private static final long TIMESTAMP = 1_735_689_600_123L;

  private final MemoryCluster cluster = new MemoryCluster();
  private final Configuration conf = cluster.conf();
  private final SortedMap<byte[], SortedMap<byte[], byte[]>> rows =
      new TreeMap<>(Arrays::compareUnsigned);

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("files", 16));
  }

  /** Of few letters, so that neighbours share their starts; some have the sign bit. */
  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = new byte[] {0, 'a', 'b', (byte) 0x80, (byte) 0xFF}[random.nextInt(5)];
    }
    return bytes;
  }

  private Path write(String folder, ColumnFamilyDescriptor family, @Nullable FamilyFormat format)
      throws IOException {
    StockWriter.settingsFor(
            TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
                .setColumnFamily(family)
                .build())
        .forEach(conf::set);
    Path path = cluster.fs().makeQualified(new Path(folder));
    Task task =
        new Task() {
          @Override
          public Configuration conf() {
            return conf;
          }

          @Override
          public int index() {
            return 0;
          }

          @Override
          public TableStore table(TableName name) {
            return cluster.table(name);
          }

          @Override
          public Path folder() {
            return path;
          }

          @Override
          public void heartbeat() {}
        };
    try (FamilyFiles files =
        new FamilyFiles(task, TableName.valueOf("t"), "fam", format, TIMESTAMP)) {
      List<byte[]> alike = new ArrayList<>();
      for (byte[] key : rows.keySet()) {
        if (!alike.isEmpty() && !rows.get(key).keySet().equals(rows.get(alike.get(0)).keySet())) {
          add(alike, files);
          alike.clear();
        }
        alike.add(key);
      }
      add(alike, files);
      files.endFile();
    }
    return cluster.fs().listStatus(new Path(path, "fam"))[0].getPath();
  }

  /** The first and the last column are other families'. */
  private void add(List<byte[]> keys, FamilyFiles files) throws IOException {
    RowCells cells = new RowCells();
    cells.rows = keys.size();
    cells.columns = rows.get(keys.get(0)).size() + 2;
    cells.keys = keys.toArray(byte[][]::new);
    cells.values = new byte[cells.rows][0];
    cells.qualifiers = new byte[cells.columns][];
    cells.offsets = new int[cells.rows * cells.columns];
    cells.lengths = new int[cells.offsets.length];
    for (int row = 0; row < cells.rows; row++) {
      int column = 1;
      for (Map.Entry<byte[], byte[]> cell : rows.get(keys.get(row)).entrySet()) {
        cells.qualifiers[column] = cell.getKey();
        cells.offsets[row * cells.columns + column] = cells.values[row].length;
        cells.lengths[row * cells.columns + column++] = cell.getValue().length;
        cells.values[row] = Bytes.add(cells.values[row], cell.getValue());
      }
    }
    files.add(cells, 1, cells.columns - 1);
  }

  private static byte[] value(Random random) {
    return bytes(
        random, random.nextInt(400) == 0 ? 70_000 : random.nextInt(3) * random.nextInt(11));
  }

  /** On a plain file system, HBase would leave the blocks' checksums unread. */
  private HFile.Reader open(Path file) throws IOException {
    FileSystem checking =
        new HFileSystem(cluster.fs()) {
          @Override
          public boolean useHBaseChecksum() {
            return true;
          }
        };
    return HFile.createReader(checking, file, CacheConfig.DISABLED, true, conf);
  }

  private static String shown(@Nullable Cell cell) {
    return cell == null
        ? "none"
        : Stream.of(
                    CellUtil.cloneRow(cell),
                    CellUtil.cloneFamily(cell),
                    CellUtil.cloneQualifier(cell),
                    CellUtil.cloneValue(cell))
                .map(Bytes::toHex)
                .collect(joining("/"))
            + cell.getTimestamp()
            + cell.getType();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void hbasesReaderFindsTheSameInBoth(int seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    boolean isTiny = seed % 3 > 0;
    int count = seed % 16 == 15 ? 1 : 100 + random.nextInt(300);
    while (rows.size() < count) {
      SortedMap<byte[], byte[]> cells = new TreeMap<>(Arrays::compareUnsigned);
      for (int i = random.nextInt(6); i >= 0; i--) {
        cells.put(bytes(random, random.nextInt(40) == 0 ? 200 : random.nextInt(4)), value(random));
      }
      rows.put(
          bytes(random, random.nextInt(30) == 0 ? 250 + random.nextInt(20) : 1 + random.nextInt(7)),
          cells);
    }
    // Neighbours with the same columns are written together.
    SortedMap<byte[], byte[]> before = rows.get(rows.firstKey());
    for (SortedMap<byte[], byte[]> cells : rows.values()) {
      if (random.nextInt(20) < seed % 7 * 3) {
        List<byte[]> qualifiers = List.copyOf(before.keySet());
        cells.clear();
        qualifiers.forEach(qualifier -> cells.put(qualifier, value(random)));
      }
      before = cells;
    }
    conf.setInt("hfile.index.block.max.size", isTiny ? 128 : 128 << 10);
    conf.setInt("hfile.index.block.min.entries", 2);
    conf.setInt("io.storefile.bloom.block.size", isTiny ? 64 : 4096);
    ColumnFamilyDescriptor family =
        ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
            .setBlocksize(isTiny ? 1 + random.nextInt(300) : 64 << 10)
            .setDataBlockEncoding(
                seed % 4 == 0 ? DataBlockEncoding.NONE : DataBlockEncoding.FAST_DIFF)
            .setBloomFilterType(seed % 5 == 0 ? BloomType.NONE : BloomType.ROW)
            .setCompressionType(
                List.of(
                        Compression.Algorithm.NONE,
                        Compression.getCompressionAlgorithmByName(Codecs.usual(conf)),
                        Compression.Algorithm.GZ)
                    .get(random.nextInt(3)))
            .build();
    try (HFile.Reader own =
            open(write("/own", family, FamilyFormat.of(family, conf).orElseThrow()));
        HFile.Reader stock = open(write("/stock", family, null))) {
      assertThat(own.getTrailer().getNumDataIndexLevels())
          .isGreaterThanOrEqualTo(isTiny && count > 1 ? 3 : 1);
      assertThat(answers(own, seed)).isEqualTo(answers(stock, seed));
      assertThat(facts(own)).isEqualTo(facts(stock));
      assertThat(HFile.getAndResetChecksumFailuresCount()).isZero();
      assertThat(own.getHFileInfo().keySet())
          .contains(HStoreFile.BULKLOAD_TIME_KEY, HStoreFile.BULKLOAD_TASK_KEY);
      byte[] middle = CellUtil.cloneRow(own.midKey().orElseThrow());
      assertThat(rows).containsKey(middle);
      // HBase 2.4.17 overlooks the middle that any file states, and takes that of the root index.
      if (isTiny && !VersionInfo.getVersion().startsWith("2.4.")) {
        assertThat(rows.headMap(middle).size()).isBetween(count / 3, count * 2 / 3);
      }
      if (family.getBloomFilterType() == BloomType.ROW) {
        requireASoundBloom(own, random);
      }
    }
  }

  private List<String> answers(HFile.Reader file, int seed) throws IOException {
    List<String> answers = new ArrayList<>();
    Random random = new Random(seed);
    try (HFileScanner cells = Versions.scannerOf(file, conf, random.nextBoolean())) {
      List<Cell> keys = new ArrayList<>();
      for (boolean more = cells.seekTo(); more; more = cells.next()) {
        answers.add(shown(cells.getCell()));
        keys.add(KeyValueUtil.copyToNewKeyValue(cells.getCell()));
      }
      for (Cell key = keys.get(keys.size() - 1);
          cells.seekBefore(key);
          key = KeyValueUtil.copyToNewKeyValue(cells.getCell())) {
        answers.add("back " + shown(cells.getCell()));
      }
      List<Cell> sought = new ArrayList<>();
      for (int i = 0; i < 150; i++) {
        Cell near = keys.get(random.nextInt(keys.size()));
        byte[] row =
            random.nextBoolean() ? CellUtil.cloneRow(near) : bytes(random, 1 + random.nextInt(8));
        sought.add(
            i % 3 == 0
                ? near
                : i % 3 == 1
                    ? KeyValueUtil.createFirstOnRow(row)
                    : KeyValueUtil.createFirstOnRow(row, FAMILY, bytes(random, random.nextInt(4))));
      }
      for (Cell key : sought) {
        answers.add(
            "seek " + shown(StoreFileScanner.seekAtOrAfter(cells, key) ? cells.getCell() : null));
      }
      sought.sort(CellComparator.getInstance());
      cells.seekTo();
      for (Cell key : sought) {
        int where = cells.reseekTo(key);
        if (where > 0 && !cells.next()) {
          break;
        }
        answers.add("reseek " + shown(cells.getCell()));
      }
    }
    return answers;
  }

  private static List<String> facts(HFile.Reader file) throws IOException {
    List<String> facts =
        new ArrayList<>(
            List.of(
                file.getEntries()
                    + " "
                    + file.getDataBlockEncoding()
                    + " "
                    + file.getTrailer().getCompressionCodec(),
                CellUtil.getCellKeyAsString(file.getFirstKey().orElseThrow()),
                CellUtil.getCellKeyAsString(file.getLastKey().orElseThrow())));
    for (byte[] key :
        List.of(
            HStoreFile.TIMERANGE_KEY,
            HStoreFile.EARLIEST_PUT_TS,
            HStoreFile.MAJOR_COMPACTION_KEY,
            HStoreFile.EXCLUDE_FROM_MINOR_COMPACTION_KEY,
            HStoreFile.BLOOM_FILTER_TYPE_KEY,
            HStoreFile.LAST_BLOOM_KEY,
            HStoreFile.DELETE_FAMILY_COUNT,
            Bytes.toBytes("hfile.AVG_KEY_LEN"),
            Bytes.toBytes("hfile.AVG_VALUE_LEN"))) {
      facts.add(Bytes.toString(key) + "=" + Bytes.toStringBinary(file.getHFileInfo().get(key)));
    }
    return facts;
  }

  private void requireASoundBloom(HFile.Reader file, Random random) throws IOException {
    BloomFilter bloom =
        BloomFilterFactory.createFromMeta(file.getGeneralBloomFilterMetadata(), file);
    assertThat(rows.keySet()).allMatch(row -> bloom.contains(row, 0, row.length, null));
    assertThat(
            Stream.generate(() -> bytes(random, 12))
                .limit(1000)
                .filter(row -> bloom.contains(row, 0, row.length, null))
                .count())
        .isLessThan(60);
  }

  @Test
  void theProbeRefusesAFileThatLacksARow() throws IOException {
    rows.put(new byte[] {1}, new TreeMap<>(Arrays::compareUnsigned));
    rows.get(new byte[] {1}).put(FAMILY, FAMILY);
    ColumnFamilyDescriptor family = ColumnFamilyDescriptorBuilder.of(FAMILY);
    Path file = write("/own", family, FamilyFormat.of(family, conf).orElseThrow());
    HFileProbe probe = new HFileProbe();
    Stream.of(1, 2, 1).forEach(row -> probe.add(new byte[] {row.byteValue()}));
    assertThatThrownBy(() -> probe.require(conf, file, 1)).hasMessageContaining("does not find");
  }
}
