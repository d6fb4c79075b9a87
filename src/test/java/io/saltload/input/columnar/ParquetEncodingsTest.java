package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.LocalBuild;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * However a writer has paged and encoded its columns, a load finds the values that it was given.
 */
@Tag("slow")
class ParquetEncodingsTest {
  private static final String TIME = "required int64 t (TIMESTAMP(MILLIS,true));";
  private static final int RECORDS = 4000;

  @TempDir File folder;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Map<String, String>> written = new ArrayList<>();

  /** A small dictionary overflows, so that a column changes its encoding midway. */
  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, 1000000, 10000000",
    "PARQUET_1_0, 600, 10000000",
    "PARQUET_1_0, 600, 30000",
    "PARQUET_2_0, 1000000, 30000",
    "PARQUET_2_0, 600, 10000000"
  })
  void flatAndNestedColumnsStayInStep(WriterVersion version, int dictionaryBytes, long groupBytes)
      throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withWriterVersion(version)
                    .withDictionaryPageSize(dictionaryBytes)
                    .withRowGroupSize(groupBytes),
            TIME
                + " optional double d; optional group pos { required int32 x; } optional float f;"
                + " optional binary s (STRING); repeated int32 r; optional boolean b; optional"
                + " int32 day (DATE); optional int64 money (DECIMAL(12,2)); optional int64 seen"
                + " (TIMESTAMP(MICROS,true));",
            RECORDS,
            this::fill);
    for (long size : new long[] {file.length() * 100, file.length()}) {
      LocalBuild build =
          new LocalBuild(folder, file, "--time t -D %", FileInputFormat.SPLIT_MAXSIZE + "=" + size);
      assertThat(build.cells()).isEqualTo(written);
    }
  }

  private void fill(Group record, int number) {
    Map<String, String> row = begin(record, number);
    BiConsumer<String, Object> expect = (name, value) -> row.put("d:" + name, value.toString());
    int n = random.nextInt(3 + number / 10);
    sometimes(() -> expect.accept("d", record.append("d", n / 8.0).getDouble("d", 0)));
    sometimes(() -> expect.accept("f", record.append("f", n / 4f).getFloat("f", 0)));
    sometimes(() -> expect.accept("b", record.append("b", n % 2 == 0).getBoolean("b", 0)));
    sometimes(() -> expect.accept("s", record.append("s", "é".repeat(n)).getString("s", 0)));
    sometimes(() -> expect.accept("pos.x", record.addGroup("pos").append("x", n).getInteger(0, 0)));
    sometimes(
        () -> {
          record.append("day", -n).append("money", (long) n).append("seen", (long) -n);
          expect.accept("day", LocalDate.ofEpochDay(-n));
          expect.accept("money", BigDecimal.valueOf(n, 2));
          expect.accept("seen", Instant.EPOCH.minusNanos(1000L * n));
        });
    record.append("r", n).append("r", number);
    expect.accept("r", "[" + n + "," + number + "]");
  }

  private Map<String, String> begin(Group record, int number) {
    long millis = Sample.START + number * 1001L;
    record.append("t", millis);
    written.add(new TreeMap<>(Map.of("d:t", Instant.ofEpochMilli(millis).toString())));
    return written.get(number);
  }

  private void sometimes(Runnable add) {
    if (random.nextInt(4) > 0) {
      add.run();
    }
  }

  /** A task that starts inside a page must pass over its values, of which it may have none. */
  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, true, false",
    "PARQUET_1_0, false, false",
    "PARQUET_2_0, true, false",
    "PARQUET_2_0, false, false",
    "PARQUET_2_0, false, true"
  })
  void everyEncodingCanBeEnteredMidway(WriterVersion version, boolean words, boolean byteStreams)
      throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withWriterVersion(version)
                    .withDictionaryEncoding(words)
                    .withByteStreamSplitEncoding(byteStreams)
                    .withRowGroupSize(10_000_000L),
            TIME
                + " optional double d; optional float f; optional int32 i; optional int64 l;"
                + " optional boolean b; optional binary s (STRING); optional"
                + " fixed_len_byte_array(4) x; optional double never;",
            RECORDS,
            (record, number) -> {
              Map<String, String> row = begin(record, number);
              int n = random.nextInt(1000, 1100);
              if (number / 900 % 2 == 0 && n % 7 > 0) {
                record.append("d", n / 8.0).append("f", n / 4f).append("i", -n);
                record.append("l", (long) n).append("b", n % 2 == 0);
                record.append("s", "site-" + n).append("x", "" + n);
                row.putAll(Map.of("d:d", "" + n / 8.0, "d:f", "" + n / 4f, "d:i", "" + -n));
                row.putAll(Map.of("d:l", "" + n, "d:b", "" + (n % 2 == 0)));
                row.putAll(Map.of("d:s", "site-" + n, "d:x", "" + n));
              }
            });
    String split = FileInputFormat.SPLIT_MAXSIZE + "=" + RECORDS * 7;
    assertThat(new LocalBuild(folder, file, "--time t -D %", split).cells()).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLongestAndOddestDoublesKeepTheirText(boolean words) throws IOException {
    List<String> mixed = List.of("-0.5", "NaN", "-Infinity", "-0.0", "1.0E7", "9999999.999999");
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withDictionaryEncoding(words)
                    .withPageSize(1 << 20)
                    .withRowGroupSize(10_000_000L),
            TIME + " required double d;",
            RECORDS,
            (record, number) -> {
              String text =
                  number < RECORDS / 2
                      ? "-2.2250738585072014E-308"
                      : mixed.get(random.nextInt(mixed.size()));
              begin(record, number).put("d:d", text);
              record.append("d", Double.parseDouble(text));
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).isEqualTo(written);
  }

  @Test
  void aFileMayHaveAThousandColumns() throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withRowGroupSize(100_000_000L),
            TIME
                + IntStream.range(0, 1000)
                    .mapToObj(i -> " optional int64 c" + i + ";")
                    .collect(joining()),
            RECORDS,
            (record, number) -> {
              begin(record, number).put("d:c7", String.valueOf(number / 3));
              record.append("c7", (long) (number / 3));
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA", "NOT_AVAILABLE"})
  void aWordCanBeEmptyOrStandForNull(String none) throws IOException {
    List<String> words = List.of("", "on", none + "N", none, "", none, "on");
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withRowGroupSize(10_000_000L),
            TIME + " optional binary s (STRING);",
            RECORDS,
            (record, number) -> {
              String word = words.get(number % words.size());
              record.append("s", word);
              begin(record, number).put("d:s", word);
              written.get(number).remove("d:s", none);
            });
    assertThat(new LocalBuild(folder, file, "--time t --null %", none).cells()).isEqualTo(written);
  }

  @Test
  void aDictionaryMayHoldLongWords() throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withRowGroupSize(100_000_000L).withDictionaryPageSize(100_000_000),
            TIME + " required binary s (STRING);",
            400,
            (record, number) -> {
              String word = (1000 + number / 2 + " ").repeat(10_000) + "end";
              record.append("s", word);
              begin(record, number).put("d:s", word);
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).isEqualTo(written);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0, true", "PARQUET_1_0, false", "PARQUET_2_0, false"})
  void columnsOfLongAndShortStringsStayInStep(WriterVersion version, boolean words)
      throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withWriterVersion(version)
                    .withDictionaryEncoding(words)
                    .withPageSize(10_000_000)
                    .withDictionaryPageSize(10_000_000)
                    .withRowGroupSize(100_000_000L),
            TIME
                + IntStream.range(0, 100)
                    .mapToObj(i -> " optional binary c" + i + " (STRING);")
                    .collect(joining()),
            1000,
            (record, number) -> {
              Map<String, String> row = begin(record, number);
              BiConsumer<String, String> put =
                  (name, word) ->
                      row.put("d:" + name, record.append(name, word).getString(name, 0));
              sometimes(() -> put.accept("c1", "long ".repeat(1000) + number / 4));
              sometimes(() -> put.accept("c2", "w" + number / 3));
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).isEqualTo(written);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0, 0", "PARQUET_1_0, 49", "PARQUET_2_0, 49", "PARQUET_2_0, 50"})
  void nullsAtTheEndOfAPageAreFound(WriterVersion version, int values) throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withWriterVersion(version),
            TIME + " optional int32 v;",
            50,
            (record, i) -> {
              Map<String, String> row = begin(record, i);
              if (i < values) {
                row.put("d:v", "" + i);
                record.append("v", i);
              }
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).isEqualTo(written);
  }

  /** Without checksums, the level itself is the only sign of the damage. */
  @Test
  void anImpossibleLevelIsDamageAndNoNull() throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withPageWriteChecksumEnabled(false),
            TIME + " optional int32 v;",
            50,
            (record, i) -> record.append("t", Sample.START + i).append("v", i));
    String whole = Files.readString(file.toPath(), ISO_8859_1);
    String runOfFiftyLevels = "\2\0\0\0d";
    assertThat(whole).containsOnlyOnce(runOfFiftyLevels + "\1");
    byte[] damaged =
        whole.replace(runOfFiftyLevels + "\1", runOfFiftyLevels + "\3").getBytes(ISO_8859_1);
    URI bad = Sample.write(folder, "bad.parquet", damaged);
    assertThatThrownBy(() -> new LocalBuild(folder, bad, "--time t"))
        .hasMessageContainingAll("bad.parquet", "damaged");
  }

  /** No checksum covers the index. One task reads the file again, and needs none. */
  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void aWrongIndexOfPagesShiftsNoColumn(WriterVersion version) throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withWriterVersion(version)
                    .withDictionaryEncoding(false)
                    .withRowGroupSize(10_000_000L),
            TIME + " required int32 v;",
            RECORDS,
            (record, i) -> {
              begin(record, i).put("d:v", "" + i * i);
              record.append("v", i * i);
            });
    byte[] bytes = Files.readAllBytes(file.toPath());
    int at;
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file.toPath()))) {
      ColumnChunkMetaData values = reader.getRowGroups().get(0).getColumns().get(1);
      at = (int) values.getOffsetIndexReference().getOffset();
    }
    OffsetIndex index = Util.readOffsetIndex(new ByteArrayInputStream(bytes, at, bytes.length));
    index.page_locations.stream().skip(1).forEach(page -> page.first_row_index++);
    index.page_locations.get(index.page_locations.size() - 1).first_row_index--;
    ByteArrayOutputStream shifted = new ByteArrayOutputStream();
    Util.writeOffsetIndex(index, shifted);
    System.arraycopy(shifted.toByteArray(), 0, bytes, at, shifted.size());
    URI bad = Sample.write(folder, "bad.parquet", bytes);
    String split = FileInputFormat.SPLIT_MAXSIZE + "=" + RECORDS * 7;
    assertThat(new LocalBuild(folder, bad, "--time t -D %", split).cells()).isEqualTo(written);
  }

  @Test
  void aTypedTimeIsRejectedAsItsTextWouldBe() throws IOException {
    long[] times = {Sample.START, Long.MAX_VALUE, 10_000_000_000_000L, Long.MIN_VALUE};
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            "snappy",
            "optional int64 t (TIMESTAMP(MILLIS,true)); required int32 v;",
            2 * times.length,
            (record, i) -> {
              record.append("v", i);
              if (i % 2 == 0) {
                record.append("t", times[i / 2]);
              }
            });
    LocalBuild build = new LocalBuild(folder, file, "--time t --time-format iso");
    assertThat(build.column("d:v")).containsExactly("0");
    assertThat(build.counts.rejected).isEqualTo(7);
    assertThat(new LocalBuild(folder, file, "--time t --time-format excel").rows).isEmpty();
  }
}
