package io.saltload.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.KeyLayout;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;

/** Made-up sensor readings of 8 cells, about 85 bytes a row, in one of several shapes. */
final class Dataset {
  enum Shape {
    ORDERED,
    SHUFFLED,
    ONE_INSTANT,
    WIDE,
    SMALL_FILES,
    /** Ten times as many. */
    LANDING,
    GZIP,
    JSONL,
    /** With every field in quotes. */
    CSV,
    PARQUET,
    /** In time order too, with ten times the sensors. */
    FLEET
  }

  /** How a peer's input names its rows. Saltload's own input has no keys. */
  enum Keys {
    NONE,
    /** No keys and no header either. */
    BARE,
    SALTED,
    PLAIN
  }

  static final KeyLayout LAYOUT = new KeyLayout(KeyLayout.MAX_BUCKETS, List.of("sensor"));

  private static final List<String> NAMES =
      List.of("time", "sensor", "site", "celsius", "humidity", "pressure", "volts", "state");
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  private static final int WIDE_COLUMNS = 200;
  private static final int SMALL_FILES = 10_000;

  /** A prime above any row count, so that multiplying by it permutes the rows. */
  private static final long SHUFFLER = 2_654_435_761L;

  final Shape shape;
  final int rows;
  private final long firstRow;

  /** A wide set has fewer rows, so that every shape has the same number of cells. */
  Dataset(Shape shape, int rows, long firstRow) {
    this.shape = shape;
    this.rows = shape == Shape.WIDE ? Math.max(1, rows / (WIDE_COLUMNS / NAMES.size())) : rows;
    this.firstRow = firstRow;
  }

  List<String> names() {
    return IntStream.range(0, shape == Shape.WIDE ? WIDE_COLUMNS : NAMES.size())
        .mapToObj(i -> i < NAMES.size() ? NAMES.get(i) : "c" + i)
        .collect(toList());
  }

  long cells() {
    return (long) rows * names().size();
  }

  private long number(int row) {
    return firstRow + (shape == Shape.SHUFFLED ? row * SHUFFLER % rows : row);
  }

  int sensors() {
    return shape == Shape.FLEET ? 1000 : 100;
  }

  long millis(int row) {
    return FIRST_MILLIS + (shape == Shape.ONE_INSTANT ? 0 : number(row) / sensors() * 1000);
  }

  String sensor(int row) {
    return "sensor-"
        + (1000 + (shape == Shape.ONE_INSTANT ? number(row) : number(row) % sensors()));
  }

  byte[] key(int row) {
    return LAYOUT.key(millis(row), List.of(sensor(row)));
  }

  List<String> values(int row) {
    SplittableRandom random = new SplittableRandom(number(row));
    List<String> values =
        new ArrayList<>(
            List.of(
                Instant.ofEpochMilli(millis(row)).toString(),
                sensor(row),
                "warehouse-" + (10 + number(row) % 50),
                decimal(random, 10, 40),
                decimal(random, 20, 90),
                decimal(random, 1000, 1040),
                decimal(random, 210, 240),
                random.nextInt(20) == 0 ? "alarm" : "normal"));
    while (shape == Shape.WIDE && values.size() < WIDE_COLUMNS) {
      values.add(decimal(random, 10_000, 99_999));
    }
    return values;
  }

  private String decimal(SplittableRandom random, int from, int to) {
    String text = random.nextInt(from, to) + "." + random.nextInt(100, 1000);
    // A double has no trailing zeros.
    return shape == Shape.PARQUET
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }

  /** Writes the rows to a folder: tab-separated, unless the shape is another format. */
  File write(File folder, Keys keys) throws IOException {
    if (shape == Shape.PARQUET) {
      return ParquetRows.write(this, folder);
    }
    String delimiter = shape == Shape.CSV ? "\",\"" : "\t";
    String quote = shape == Shape.CSV ? "\"" : "";
    int files =
        shape == Shape.SMALL_FILES
            ? Math.min(rows, SMALL_FILES)
            : shape == Shape.LANDING ? Math.min(rows, 10 * SMALL_FILES) : 1;
    boolean json = shape == Shape.JSONL && keys == Keys.NONE;
    List<String> names = names();
    for (int file = 0; file < files; file++) {
      try (Writer out =
          open(
              new File(
                  folder,
                  String.format(
                      Locale.ROOT,
                      "part-%05d.%s",
                      file,
                      json ? "jsonl" : shape == Shape.CSV ? "csv" : "tsv")))) {
        out.write(
            keys == Keys.NONE && !json ? quote + String.join(delimiter, names) + quote + "\n" : "");
        for (int row = (int) ((long) file * rows / files);
            row < (file + 1L) * rows / files;
            row++) {
          List<String> values = values(row);
          out.write(
              keys == Keys.NONE || keys == Keys.BARE
                  ? ""
                  : new String(key(row), UTF_8)
                          .substring(keys == Keys.PLAIN ? KeyLayout.SALT_LENGTH : 0)
                      + "\t");
          out.write(
              json
                  ? IntStream.range(0, names.size())
                      .mapToObj(i -> '"' + names.get(i) + "\":\"" + values.get(i) + '"')
                      .collect(joining(",", "{", "}"))
                  : quote + String.join(delimiter, values) + quote);
          out.write('\n');
        }
      }
    }
    return folder;
  }

  private Writer open(File file) throws IOException {
    OutputStream out =
        shape == Shape.GZIP
            ? new GZIPOutputStream(FileUtils.openOutputStream(new File(file + ".gz")))
            : FileUtils.openOutputStream(file);
    return new BufferedWriter(new OutputStreamWriter(out, UTF_8));
  }
}
