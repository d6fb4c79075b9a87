package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.SaltloadException;
import io.saltload.cli.LocalBuild;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.time.TimeReader;
import io.saltload.testing.Sample;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Files as other tools write them: exact with the option, and without it exact or answered with its
 * name.
 */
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

  static List<String[]> needingAnOption() {
    return Stream.of(
            "t⇥k⇥v⏎§⇥a⇥'open⏎§⇥b⇥2⏎¶⇥c⇥12'⏎ | --quotes off | 'open / 2 / 12'",
            "t,k,v⏎§,a,'say \\'hi\\', twice'⏎§,b,C:\\plain⏎§,c,''⏎§,d,⏎ | --dialect spark | say"
                + " 'hi', twice / C:\\plain /  / null",
            "t,k,v⏎§,a,'C:\\\\tmp,x'⏎ | --dialect spark | C:\\tmp,x",
            "t⇥k⇥v⏎§⇥a⇥one\\ttwo\\n"
                + "three⏎§⇥b⇥\\\\N⏎§⇥c⇥\\N⏎§⇥d⇥\\303\\251\\x21⏎ | --dialect postgres |"
                + " one⇥two⏎three / \\N / null / é!",
            "t⇥k⇥v⏎§⇥a⇥one\\⇥two\\⏎three⏎§⇥b⇥x\r"
                + "y\\0'⏎ | --dialect mysql | one⇥two⏎three / x\r"
                + "y\000'",
            "t\001k\001v⏎§\001a\001\\N⏎§\001b\001'x⏎ | --dialect hive | null / 'x",
            "# columns,t,k,v⏎t,k,v⏎§,a,1⏎ | --comment # | 1",
            "t,k,v⏎§,a,1⏎# a 'gap⏎¶,a,2⏎ | --comment # | 1 / 2",
            "t,k,v⏎§,a,1⏎// a gap⏎¶,a,2⏎ | --comment // | 1 / 2",
            "t, k, v⏎§, a, 'x, y' ⏎§,b ,' z'⏎ | --trim | x, y /  z",
            "t,k,v⏎UTC,,°C⏎§,a,1⏎ | --skip-after-header 1 | 1",
            "t,k,v⏎§,a,1⏎⏎(1 rows affected)⏎⏎ | --skip-footer 1 | 1",
            "t,k,v⏎45352.5,a,1⏎ | --time-format excel | 1",
            "t,k,v⏎01-MAR-24,a,1⏎ | --time-format dd-MMM-yy | 1",
            "10.0.0.1 - [01/Mar/2024:08:00:00 +0100] 200⏎ | --line-pattern"
                + " (?<k>\\S+)\\s-\\s\\[(?<t>[^]]+)]\\s(?<v>\\d+) | 200")
        .map(line -> line.split(" \\| ", -1))
        .collect(toList());
  }

  @ParameterizedTest
  @MethodSource("needingAnOption")
  void isExactWithTheOptionAndNamesItWithout(String text, String option, String values)
      throws IOException {
    URI file = file(text);
    LocalBuild exact = new LocalBuild(folder, file, OPTIONS + " " + option);
    assertThat(exact.reasons()).isEmpty();
    assertThat(exact.built.firstDoubt()).isEmpty();
    assertThat(exact.column("d:v").stream().map(String::valueOf).collect(joining(" / ")))
        .isEqualTo(spelled(values));
    assertThat(complaints(file))
        .contains(
            option.startsWith("--time-format dd")
                ? "dd-MMM-yy"
                : option.matches("--(dialect|quotes|time-format) .*")
                    ? option
                    : option.split(" ", 2)[0]);
  }

  private String complaints(URI file) throws IOException {
    try {
      LocalBuild build = new LocalBuild(folder, file, OPTIONS);
      return build.built.firstRejects().stream().findFirst().or(build.built::firstDoubt).orElse("");
    } catch (SaltloadException refusal) {
      return refusal.getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t,k,v⏎§,a,1⏎\uFEFFT,k,v⏎¶,b,2⏎",
        "t,k,v⏎§,a,1,⏎¶,b,2,⏎",
        "[{'t':'§','k':'a','v':1},{'t':'¶','k':'b','v':2}]",
        "[⏎ {⏎  't': '§', 'k': 'a',⏎ 'v': 1⏎ },⏎{'t':'¶','k':'b','v':2}]⏎",
        "{⏎ 't':'§','k':'a','v':1⏎}⏎{⏎'t':'¶','k':'b','v':2}"
      })
  void needsNoOption(String text) throws IOException {
    LocalBuild build = new LocalBuild(folder, file(text), OPTIONS);
    assertThat(build.counts.read).isEqualTo(2);
    assertThat(build.cells())
        .containsExactly(
            Map.of("d:t", "2024-03-01", "d:k", "a", "d:v", "1"),
            Map.of("d:t", "2024-03-02", "d:k", "b", "d:v", "2"));
  }

  @Test
  void whatOnlyLooksLikeThoseCasesIsNotTakenForThem() throws IOException {
    assertThat(
            new LocalBuild(folder, file("t,k,v⏎§,a,'one⏎two,three,four'⏎"), OPTIONS).column("d:v"))
        .containsExactly("one\ntwo,three,four");
    assertThat(
            new LocalBuild(folder, file("t,k,v⏎§,a,'one⏎¶,b,two'⏎"), OPTIONS + " --quotes on").rows)
        .hasSize(1);
    assertThat(new LocalBuild(folder, file("t,k,v⏎§,a,x,⏎¶,b,2⏎"), OPTIONS).reasons())
        .singleElement()
        .asString()
        .contains("a.txt:2");
  }

  @Test
  void aSecondTableOrBrokenJsonStopsTheLoadAtItsLine() throws IOException {
    assertThat(complaints(file("t,k,v⏎§,a,1⏎⏎t,k,w⏎¶,b,2⏎"))).contains("a.txt:4", "second table");
    assertThat(complaints(file("t,k,v⏎§,a,1⏎pm25,t,k⏎1,¶,b⏎"))).contains("a.txt:3", "second table");
    assertThat(complaints(file("[{'t':'§','k':'a'},⏎{'t':'¶','k':'b'}")))
        .contains("a.txt:2", "cut or broken");
  }

  @Test
  void aHeaderMayStartLikeABinaryFileOrStandUnderAFolderOfItsTime() throws IOException {
    URI file = Sample.write(folder, "t=2020-01-01/a.csv", spelled("PAR1 report, °C⏎t,k⏎§,a⏎"));
    assertThat(new LocalBuild(folder, file, OPTIONS).column("d:t")).containsExactly("2024-03-01");
  }

  @Test
  void anUnnamedColumnIsCalledByItsPlace() throws IOException {
    assertThat(new LocalBuild(folder, file(",t,k⏎0,§,a⏎"), OPTIONS).column("d:_c0"))
        .containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({
    "45352.5,excel,2000,2024-03-01T12:00:00Z",
    "45352.333333333,excel,2000,2024-03-01T08:00:00Z",
    "31-DEC-99,dd-MMM-yy,2000,2099-12-31T00:00:00Z",
    "31-DEC-99,dd-MMM-yy,1950,1999-12-31T00:00:00Z",
    "01-MAR-24,dd-MMM-yy,1950,2024-03-01T00:00:00Z",
    "2016-12-31T23:59:60Z,iso,2000,2016-12-31T23:59:59.999Z",
    "01.01.2017 00:59:60+01,dd.MM.yyyy HH:mm:ssX,2000,2016-12-31T23:59:59.999Z"
  })
  void readsTimes(String text, String format, int centuryStart, Instant meant)
      throws BadRecordException {
    assertThat(new TimeReader(List.of(format), false, ZoneOffset.UTC, centuryStart).read(text))
        .isEqualTo(meant.toEpochMilli());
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

  @Test
  void aZipOfTwoFilesIsRefused() throws IOException {
    try (ZipOutputStream zip = zip(new FileOutputStream(new File(folder, "a.zip")), "a.csv")) {
      zip.write(spelled("t,k⏎§,a⏎").getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("b.csv"));
    }
    assertThat(complaints(new File(folder, "a.zip").toURI())).contains("second file", "b.csv");
  }

  @Test
  void foldersAreColumnsUnlessTheFileHasItsOwn() throws IOException {
    Sample.write(
        folder,
        "in/day=2024-03-01/k=a%3Ab/n=__HIVE_DEFAULT_PARTITION__/v=folder/a.csv",
        "clock,v\n08:00,own\n");
    LocalBuild root = new LocalBuild(folder, folder + "/in", "--time day,clock");
    assertThat(root.cells())
        .containsExactly(
            Map.of("d:day", "2024-03-01", "d:k", "a:b", "d:clock", "08:00", "d:v", "own"));
    assertThat(
            new LocalBuild(folder, folder + "/in/day=2024-03-01/k=a%3Ab", "--time day,clock").rows)
        .isEqualTo(root.rows);
  }
}
