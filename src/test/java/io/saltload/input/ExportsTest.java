package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import io.saltload.cli.LocalBuild;
import io.saltload.testing.Sample;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from other tools that a text case cannot hold: large, packed or mended ones. */
class ExportsTest {
  private static final String OPTIONS = "--time t --id k";

  @TempDir File folder;

  /** In the cases, ⏎ is a line break, ⇥ a tab, ' a quote, and § and ¶ two days. */
  private URI file(String text) throws IOException {
    return Sample.write(folder, "a.txt", spelled(text));
  }

  private static String spelled(String text) {
    return text.replace('⏎', '\n')
        .replace('⇥', '\t')
        .replace('\'', '"')
        .replace("§", "2024-03-01")
        .replace("¶", "2024-03-02");
  }

  private String complaints(URI file) throws IOException {
    try {
      LocalBuild build = new LocalBuild(folder, file, OPTIONS);
      return build.built.firstRejects().stream()
          .findFirst()
          .or(() -> build.built.doubts().values().stream().findFirst())
          .orElse("");
    } catch (SaltloadException refusal) {
      return refusal.getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "mysql"})
  void escapesCommentsAndFootersSurviveEverySplit(String dialect) throws IOException {
    Random random = new Random(5);
    StringBuilder text = new StringBuilder("t,k,v\n");
    List<String> values = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      String value =
          "x"
              + random
                  .ints(6, 0, 6)
                  .mapToObj(List.of("\\", "\"", ",", "\n", "#", "\n2024-01-01,a,")::get)
                  .collect(joining());
      values.add(value);
      text.append(Sample.START + i)
          .append(",a,")
          .append(
              dialect.equals("spark")
                  ? '"' + value.replaceAll("[\\\\\"]", "\\\\$0") + '"'
                  : value.replaceAll("[\\\\,\n]", "\\\\$0"))
          .append(i % 7 == 0 ? "\n# \"\n" : "\n");
    }
    URI file = Sample.write(folder, "a.csv", text + "2025-01-01,total,1\nend\n");
    for (int size : new int[] {701, text.length() + 5}) {
      assertThat(
              new LocalBuild(
                      folder,
                      file,
                      OPTIONS + " --delimiter , --comment # --skip-footer 2 --dialect % -D %",
                      dialect,
                      FileInputFormat.SPLIT_MAXSIZE + "=" + size)
                  .column("d:v"))
          .isEqualTo(values);
    }
  }

  @Test
  void rejectsLoadWithTheOptionsThatPassOverLines() throws IOException {
    String options = OPTIONS + " --skip-after-header 1 --skip-footer 1";
    LocalBuild build = new LocalBuild(folder, file("t,k,v⏎-,-,-⏎2024-13-01,a,1⏎total⏎"), options);
    Sample.write(
        build.rejects,
        "a.txt",
        Files.readString(new File(build.rejects, "a.txt").toPath()).replace("13", "12"));
    assertThat(new LocalBuild(folder, build.rejects, options).column("d:t"))
        .containsExactly("2024-12-01");
  }

  @Test
  void aPatternThatRunsAwayRejectsItsLine() throws IOException {
    assertThat(
            new LocalBuild(
                    folder,
                    file("§ " + "a".repeat(300) + "⏎"),
                    OPTIONS + " --line-pattern %",
                    "(?<t>\\S+) (?<k>.*.*.*.*.*.*.*)!")
                .reasons())
        .singleElement()
        .asString()
        .contains("takes too long");
  }

  @ParameterizedTest
  @CsvSource({"zst,zstd", "xz,xz", "lz4,lz4-framed", "snappy,snappy-framed", "zip,zip"})
  void readsWhatCompressionCommandsWrite(String suffix, String codec)
      throws IOException, CompressorException {
    Sample sample = Sample.minutes(0, 200, "v");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        codec.equals("zip")
            ? zip(packed, "a.csv")
            : new CompressorStreamFactory().createCompressorOutputStream(codec, packed)) {
      out.write(sample.csv().getBytes(UTF_8));
    }
    assertThat(
            new LocalBuild(
                    folder,
                    Sample.write(folder, "a.csv." + suffix, packed.toByteArray()),
                    "--time t --id id")
                .rows)
        .isEqualTo(sample.rows);
    assertThat(
            complaints(
                Sample.write(
                    folder,
                    "cut." + suffix,
                    Arrays.copyOf(packed.toByteArray(), packed.size() / 2))))
        .contains("cut." + suffix, "truncated");
    assertThat(complaints(Sample.write(folder, "unnamed", packed.toByteArray())))
        .contains("is not text", "." + suffix);
  }

  private static ZipOutputStream zip(OutputStream out, String name) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    zip.putNextEntry(new ZipEntry(name));
    return zip;
  }

  /**
   * Not knowing the size, zip marks the entry as a large one, and gives its sizes after it in eight
   * bytes each.
   */
  @Test
  void readsAZipThatWasWrittenToAPipeAndChecksItsSum() throws IOException {
    Sample sample = Sample.minutes(0, 50, "v");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(packed)) {
      zip.setUseZip64(Zip64Mode.Always);
      zip.setLevel(0);
      zip.putArchiveEntry(new ZipArchiveEntry("-"));
      zip.write(sample.csv().getBytes(UTF_8));
      zip.closeArchiveEntry();
    }
    byte[] bytes = packed.toByteArray();
    assertThat(
            new LocalBuild(folder, Sample.write(folder, "a.csv.zip", bytes), "--time t --id id")
                .rows)
        .isEqualTo(sample.rows);
    bytes[Bytes.indexOf(bytes, "v49".getBytes(UTF_8))] = 'w';
    assertThatThrownBy(
            () ->
                new LocalBuild(
                    folder, Sample.write(folder, "b.csv.zip", bytes), "--time t --id id"))
        .hasMessageContaining("damaged");
  }

  @Test
  void aZipOfTwoFilesIsRefused() throws IOException {
    try (ZipOutputStream zip = zip(new FileOutputStream(new File(folder, "a.zip")), "a.csv")) {
      zip.write(spelled("t,k⏎§,a⏎").getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("b.csv"));
    }
    assertThat(complaints(new File(folder, "a.zip").toURI())).contains("second file", "b.csv");
  }
}
