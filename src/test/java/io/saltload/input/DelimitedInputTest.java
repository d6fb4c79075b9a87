package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import io.saltload.cli.LocalBuild;
import io.saltload.input.record.Limits;
import io.saltload.testing.Sample;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedInputTest {
  private static final String CLEAN = "t,name,v\n2024-01-01,Åre,1\n2024-01-02,Bö,2\n";

  @TempDir File folder;

  private LocalBuild build(String name, String text, String options, Object... values)
      throws IOException {
    return new LocalBuild(
        folder, Sample.write(folder, name, text).getPath(), "--time t " + options, values);
  }

  @Test
  void storesValuesAsMeant() throws IOException {
    assertThat(
            build(
                    "a.csv",
                    "t,p\n"
                        + "2024-01-01,\"2 km W of Ayr, UK\"\n"
                        + "2024-01-02,D:\\temp\\\n"
                        + "2024-01-03,\"say \"\"hi\"\"\r\n"
                        + "bye\"\n"
                        + "2024-01-04, 007 \n"
                        + "2024-01-05,\n",
                    "")
                .column("d:p"))
        .containsExactly("2 km W of Ayr, UK", "D:\\temp\\", "say \"hi\"\r\nbye", " 007 ", "");
    assertThat(
            build("a.tsv", "t\tp\n2024-01-01\t3\" nail\n2024-01-02\t\"a\tb\"\n", "").column("d:p"))
        .containsExactly("3\" nail", "a\tb");
    assertThat(build("b.csv", "t,p\n2024-01-01,\"a\rb\"\n2024-01-02,c\n", "").column("d:p"))
        .containsExactly("a\rb", "c");
    assertThat(build("b.tsv", "t\tp\n2024-01-01\t\"Big\" Ben\n", "--quotes off").column("d:p"))
        .containsExactly("\"Big\" Ben");
  }

  static List<String> resaved() {
    return List.of(
        "\uFEFF\"t\"" + CLEAN.substring(1),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        "\n" + CLEAN.replace("\n", "\n\n  \n"),
        CLEAN + ",,\n,,\n",
        "\"Weekly report\nMade on 3 May,,\n\n" + CLEAN,
        "T" + CLEAN.substring(1),
        CLEAN.replace("t,name,v", " t , name ,v"),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "sep=^\n" + CLEAN.replace(',', '^'),
        CLEAN.replace("\n", ",\n"),
        "v,t,name\n1,2024-01-01,Åre\n2,2024-01-02,Bö\n");
  }

  @ParameterizedTest
  @MethodSource("resaved")
  void aResavedFileGivesTheCleanRows(String text) throws IOException {
    LocalBuild build = build("saved.csv", text, "");
    assertThat(build.counts.read).isEqualTo(2);
    assertThat(build.rows).isEqualTo(build("clean.csv", CLEAN, "").rows).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-01-03,c\n", "2024-01-03,\"c\"\n"})
  void aQuoteThatNeverClosesIsNamedWhateverTheBudget(String third) {
    assertThatThrownBy(
            () -> build("a.csv", "t,p\n2024-01-01,a\n2024-01-02,\"b\n" + third, "--max-rejects 9"))
        .hasMessageContaining("a.csv:3: a quote opens");
  }

  @Test
  void aQuoteThatNeverClosesIsFoundBeyondTheSample() {
    String text =
        Sample.minutes(0, 3000, "v").csv()
            + "2024-02-01,s,\"open\n"
            + "2024-02-02,s,v\n".repeat(50);
    assertThatThrownBy(() -> build("a.csv", text, "-D %", FileInputFormat.SPLIT_MAXSIZE + "=40000"))
        .hasMessageContaining("a.csv:3002: a quote opens");
    assertThat(Thread.getAllStackTraces().keySet())
        .as("a killed reducer's fetcher")
        .noneMatch(thread -> thread.getName().startsWith("localfetcher"));
  }

  @Test
  void readsColumnsByNameInEachFile() throws IOException {
    Sample.write(
        folder,
        "in/a.csv",
        "t,x,y\n"
            + IntStream.range(0, 150)
                .mapToObj(i -> (Sample.START + i) + ",x,y\n")
                .collect(joining()));
    Sample.write(
        folder,
        "in/b.csv",
        "t,y,x\n"
            + IntStream.range(150, 300)
                .mapToObj(i -> (Sample.START + i) + ",y,x\n")
                .collect(joining()));
    Sample.write(folder, "in/_SUCCESS", "done");
    Sample.write(folder, "in/.c.csv.crc", "crc");
    Sample.write(folder, "in/empty.csv", "");
    LocalBuild build =
        new LocalBuild(
            folder, folder + "/in", "--time t -D %", FileInputFormat.SPLIT_MAXSIZE + "=1024");
    assertThat(build.counts.read).isEqualTo(300);
    assertThat(build.column("d:x")).hasSize(300).containsOnly("x");
    assertThat(new LocalBuild(folder, folder + "/in/{a,z}.c*", "--time t").rows).hasSize(150);
  }

  @Test
  void loadsAHiveExport() throws IOException {
    assertThat(
            build(
                    "000000_0",
                    "2024-01-01 00:00:00\001\\N\001\"x\n",
                    "--field-names t,a,b --delimiter \\u0001 --null \\N")
                .cells())
        .containsExactly(Map.of("d:t", "2024-01-01 00:00:00", "d:b", "\"x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\t", "\t", "tab"})
  void takesATabHoweverItIsTyped(String typed) throws IOException {
    assertThat(build("a", "t\ta,b\n2024-01-01\t1,2\n", "--delimiter %", typed).column("d:a,b"))
        .containsExactly("1,2");
  }

  @Test
  void namesAndValuesSurviveHadoopsConfiguration() throws IOException {
    assertThat(
            build(
                    "${user.name},[1].csv",
                    "t,${user.name},a\002b\n2024-01-01,${env.HOME},1\n",
                    "--id %",
                    "${user.name}")
                .cells())
        .containsExactly(
            Map.of("d:t", "2024-01-01", "d:${user.name}", "${env.HOME}", "d:a\002b", "1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE"})
  void anotherEncodingNeedsItsName(String encoding) throws IOException {
    URI file =
        Sample.write(folder, "a.csv", (CLEAN + "soon,Ü,3\n").getBytes(Charset.forName(encoding)));
    LocalBuild named = new LocalBuild(folder, file, "--time t --encoding " + encoding);
    assertThat(named.column("d:name")).containsExactly("Åre", "Bö");
    assertThat(new File(named.rejects, "a.csv"))
        .content(Charset.forName(encoding))
        .isEqualTo("t,name,v\nsoon,Ü,3\n");
    if (encoding.startsWith("ISO")) {
      LocalBuild unnamed = new LocalBuild(folder, file, "--time t");
      assertThat(unnamed.rows).isEmpty();
      assertThat(unnamed.reasons()).hasSize(3).allMatch(reason -> reason.contains("--encoding"));
    } else {
      assertThatThrownBy(() -> new LocalBuild(folder, file, "--time t"))
          .hasMessageContaining("--encoding");
    }
  }

  @Test
  void refusesHeadersThatDoNotFit() {
    assertThatThrownBy(() -> build("a.csv", "t,x,X\n2024-01-01,1,2\n", ""))
        .hasMessageContaining("a.csv:1 has two columns named \"X\"");
    assertThatThrownBy(() -> build("a.csv", "when,x\n2024-01-01,1\n", ""))
        .hasMessageContainingAll("--time", "when,x");
    assertThatThrownBy(() -> build("a.csv", CLEAN, "--id nme"))
        .hasMessageContainingAll("\"nme\"", "\"name\"");
  }

  @Test
  void rejectsKeepTheirLinesAndLoadOnceMended() throws IOException {
    LocalBuild build =
        build(
            "a.csv",
            "Title\n"
                + "t,id,v\n"
                + "2024-01-01,a,\"1\n"
                + "2\"\n"
                + "2024-01-02,b\n\n"
                + "2024-01-03,c,3,4\n"
                + "2024-01-04,,5\n"
                + "2024-01-05,\"e\"e,6\n",
            "--id id --skip-lines 1");
    assertThat(build.reasons())
        .extracting(reason -> reason.substring(0, 20))
        .containsExactly(
            "a.csv:5 expected 3 f",
            "a.csv:7 expected 3 f",
            "a.csv:8 cannot use \"",
            "a.csv:9 text follows");
    String kept = Files.readString(new File(build.rejects, "a.csv").toPath());
    assertThat(kept)
        .isEqualTo(
            "Title\nt,id,v\n2024-01-02,b\n2024-01-03,c,3,4\n2024-01-04,,5\n2024-01-05,\"e\"e,6\n");
    Sample.write(
        build.rejects,
        "a.csv",
        kept.replace(",b\n", ",b,2\n")
            .replace(",4\n", "\n")
            .replace(",,", ",d,")
            .replace("\"e\"", ""));
    assertThat(
            new LocalBuild(folder, build.rejects, "--time t --id id --skip-lines 1").column("d:id"))
        .containsExactly("b", "c", "d", "e");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bz2", "deflate", "snappy"})
  void readsCodecsAndRefusesTruncatedFiles(String suffix) throws IOException {
    Sample sample = Sample.minutes(0, 4000, "v");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressionCodecFactory(LocalBuild.conf())
            .getCodec(new Path("a." + suffix))
            .createOutputStream(packed)) {
      out.write(sample.csv().getBytes(UTF_8));
    }
    assertThat(
            new LocalBuild(
                    folder,
                    Sample.write(folder, "a.csv." + suffix, packed.toByteArray()),
                    "--time t --id id")
                .rows)
        .isEqualTo(sample.rows);
    for (int kept : new int[] {packed.size() - 3, packed.size() * 3 / 4, 9}) {
      URI cut =
          Sample.write(folder, "cut.csv." + suffix, Arrays.copyOf(packed.toByteArray(), kept));
      assertThatThrownBy(() -> new LocalBuild(folder, cut, "--time t --id id"), "%d bytes", kept)
          .isInstanceOf(SaltloadException.class)
          .hasMessageContainingAll("cut.csv", "truncated");
    }
  }

  @Test
  void picksRenamesAndSkipsCells() throws IOException {
    String text = ",t,A,b,c\n0,2024-01-01,1,2,\n1,2024-01-02,,,\n";
    LocalBuild build = build("a.csv", text, "--columns a,B=m:beta,c --skip-empty-cells");
    assertThat(build.cells()).containsExactly(Map.of("d:a", "1", "m:beta", "2"));
    assertThat(build.reasons()).singleElement().asString().contains("a.csv:3", "no value to store");
    assertThat(build("a.csv", "t,a,\n2024-01-01,1,2\n", "").reasons().get(0))
        .contains("column 3", "has no name");
  }

  @Test
  void namesEachLimit() throws IOException {
    assertThatThrownBy(
            () -> build("a.csv", "t,v\n2024-01-01," + "x".repeat(Limits.RECORD_BYTES) + "\n", ""))
        .hasMessageContainingAll("a.csv:2", "8 MiB");
    assertThatThrownBy(
            () ->
                build(
                    "a.csv",
                    "t," + IntStream.range(0, 10_000).mapToObj(i -> "c" + i).collect(joining(",")),
                    ""))
        .hasMessageContaining("10,000 columns");
    assertThat(build("a.csv", "t,id\n2024-01-01," + "x".repeat(5000) + "\n", "--id id").reasons())
        .singleElement()
        .asString()
        .contains("4 KiB");
    assertThat(
            build("a.csv", "t,v\n2024-01-01," + "x".repeat(Limits.RECORD_BYTES - 11) + "\r\n", "")
                .column("d:v")
                .get(0))
        .hasSize(Limits.RECORD_BYTES - 11);
  }
}
