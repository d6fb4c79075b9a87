package io.saltload.build.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Writables;
import org.junit.jupiter.api.Test;

class RowSorterTest {
  private static final int ROW_BYTES = 1000;
  private static final int ROWS = 30_000;

  @Test
  void chunksAreCompressedWhileThatPaysAndReadBackEitherWay() throws IOException {
    List<ByteBuffer> sent = new ArrayList<>();
    List<ByteBuffer> received = new ArrayList<>();
    List<Boolean> asTheyAre = new ArrayList<>();
    RowSorter sorter =
        new RowSorter(
            new KeyLayout(1, List.of()),
            SplitPlan.of(List.of()),
            new ShuffleMemory(1 << 28, 1 << 28, 1, 1),
            chunk -> {
              byte[] wire = Writables.getBytes(chunk);
              int before = received.size();
              ((Chunk) Writables.getWritable(wire, new Chunk()))
                  .forEach(row -> received.add(ByteBuffer.wrap(row)));
              boolean isWhole = wire.length == (received.size() - before) * (ROW_BYTES + 4) + 8;
              if (asTheyAre.isEmpty() || asTheyAre.get(asTheyAre.size() - 1) != isWhole) {
                asTheyAre.add(isWhole);
              }
            });

    Random random = new Random(1);
    for (int number = 0; number < ROWS; number++) {
      byte[] row = new byte[ROW_BYTES];
      if (number / (ROWS / 3) == 1) {
        random.nextBytes(row);
      }
      ByteBuffer.wrap(row).putShort((short) Long.BYTES).putLong(number);
      sent.add(ByteBuffer.wrap(row));
      sorter.add(row);
    }
    sorter.flush();

    assertThat(received.equals(sent)).isTrue();
    assertThat(asTheyAre).containsExactly(false, true, false);
  }
}
