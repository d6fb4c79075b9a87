package io.saltload.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatRaceTest {
  private static final int ROWS = 500;

  @TempDir File folder;

  @Test
  void bothFormatsGiveTheSameCells() throws IOException {
    assertThat(build(Dataset.Shape.PARQUET).rows)
        .hasSize(ROWS)
        .isEqualTo(build(Dataset.Shape.CSV).rows);
  }

  private LocalBuild build(Dataset.Shape format) throws IOException {
    File input =
        new Dataset(format, ROWS, 0).write(new File(folder, format.name()), Dataset.Keys.NONE);
    return new LocalBuild(folder, input, "--time time --id sensor");
  }
}
