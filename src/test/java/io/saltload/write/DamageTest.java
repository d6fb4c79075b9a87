package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.MemoryCommands;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every bit of the files that an undo relies on is covered by a checksum. */
class DamageTest {
  private final MemoryCluster cluster = new MemoryCluster();

  private Run run(String line) {
    return MemoryCommands.run(cluster, line + " --table t");
  }

  private void write(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = cluster.fs().create(file)) {
      out.write(bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"attempt-*/1/receipts/0", "saved-*/0", "saved-*/index.json"})
  void aFlippedBitOrACutAnywhereRefusesTheUndo(String name) throws IOException {
    cluster.write("/in/old.csv", "t,id,v\n2024-01-01,a,1\n");
    cluster.write("/in/new.csv", "t,id,v\n2024-01-01,a,2\n2024-01-02,a,2\n");
    String load = "load --time t --id id --columns v --buckets 1 --work-dir /w --input /in/";
    run(load + "old.csv --load-id old").ok();
    run(load + "new.csv --load-id new").ok();
    Path file = cluster.fs().globStatus(new Path("/w/t/new/" + name))[0].getPath();
    byte[] whole;
    try (InputStream in = cluster.fs().open(file)) {
      whole = in.readAllBytes();
    }

    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << (at % Byte.SIZE));
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        write(file, damaged);
        assertThat(run("undo --load-id new").exits(2).text("error"))
            .as("at byte %d", at)
            .contains("damaged");
      }
    }
    run("verify --load-id new").ok();
    write(file, whole);
    assertThat(run("undo --load-id new").ok().number("removed")).isEqualTo(1);
  }
}
