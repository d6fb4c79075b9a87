package io.saltload.proof.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiptWriterTest {
  @TempDir File folder;

  /** The most distinct values fill the dictionaries in the middle of a batch. */
  @ParameterizedTest
  @ValueSource(ints = {3, 300, Integer.MAX_VALUE})
  void batchesReadBackRowByRow(int distinct) throws IOException {
    Random random = new Random(distinct);
    Configuration conf = LocalBuild.conf();
    RowFiles files =
        new RowFiles(7, new Path(folder.toURI()), SplitPlan.of(List.of()), null, null, false, true);
    List<byte[]> keys = new ArrayList<>();
    List<long[]> columns = new ArrayList<>();
    List<int[]> values = new ArrayList<>();
    try (ReceiptWriter writer =
        new ReceiptWriter(files.fileOf(0).getFileSystem(conf).create(files.fileOf(0)), 7, 0)) {
      for (int batch = 0; batch < 120; batch++) {
        long[] hashes = new Random(random.nextInt(2)).longs(20 + random.nextInt(2)).toArray();
        byte[][] some = new byte[1 + random.nextInt(256)][];
        int[] cells = random.ints((long) some.length * hashes.length, 0, distinct).toArray();
        for (int row = 0; row < some.length; row++) {
          byte[] rest = new byte[batch % 10 == 0 ? 400 : random.nextInt(2)];
          Arrays.fill(rest, random.nextInt(rest.length + 1), rest.length, (byte) row);
          some[row] = Bytes.add(Bytes.toBytes(keys.size()), rest);
          keys.add(some[row]);
          columns.add(hashes);
          values.add(Arrays.copyOfRange(cells, row * hashes.length, (row + 1) * hashes.length));
        }
        writer.add(some, some.length, hashes, hashes.length, cells);
      }
    }

    try (RowCursor read = files.open(conf, KeyRange.ALL)) {
      for (int row = 0; row < keys.size(); row++, read.advance()) {
        boolean same =
            Arrays.equals(read.key(), keys.get(row))
                && Arrays.equals(read.columns, columns.get(row));
        for (int cell = 0; cell < read.cells(); cell++) {
          same = same && read.hasValue(cell, values.get(row)[cell]);
        }
        assertThat(same).as("row %d", row).isTrue();
      }
      assertThat(read.ended()).isTrue();
    }
  }
}
