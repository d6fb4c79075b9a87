package io.saltload.bench;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Builds the same rows from CSV and from Parquet. The two differ by less than single runs do, so a
 * round has many pairs, and the formats take turns at going first.
 */
final class FormatRace implements Suite.Round {
  static final List<Dataset.Shape> FORMATS = List.of(Dataset.Shape.CSV, Dataset.Shape.PARQUET);

  private static final int PAIRS = 8;

  private final Rig rig;
  private final String table;
  private final List<Dataset> datasets = new ArrayList<>();
  private final List<File> inputs = new ArrayList<>();

  FormatRace(Rig rig, int rows) throws IOException {
    this.rig = rig;
    table = rig.table();
    for (Dataset.Shape format : FORMATS) {
      Dataset data = new Dataset(format, rows, 0);
      datasets.add(data);
      inputs.add(rig.write(data, Dataset.Keys.NONE));
    }
  }

  @Override
  public void measure(Figures figures) throws IOException {
    for (int pair = 0; pair < PAIRS; pair++) {
      build(pair % 2, figures);
      build(1 - pair % 2, figures);
    }
  }

  private void build(int format, Figures figures) throws IOException {
    Dataset data = datasets.get(format);
    JsonObject load = rig.saltload(data, inputs.get(format), table, "--dry-run");
    String name = data.shape.name().toLowerCase(Locale.ROOT);
    figures.seconds(name + ".saltload", load, "build");
    figures.seconds(name + ".plan", load, "plan");
  }
}
