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
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedInputTest {
  private static final String CLEAN = "t,name,v\n2024-01-01,Åre,1\n2024-01-02,Bö,2\n";

  /** The tasks of a stopped build may still be writing when its test ends. */
  @TempDir(factory = InTarget.class, cleanup = CleanupMode.NEVER)
  File folder;

  static final class InTarget implements TempDirFactory {
    @Override
    public java.nio.file.Path createTempDirectory(
        AnnotatedElementContext element, ExtensionContext test) throws IOException {
      return Files.createTempDirectory(Paths.get("target").toAbsolutePath(), "input");
    }
  }

  private LocalBuild build(String name, String text, String options, Object... values)
      throws IOException {
    return new LocalBuild(
        folder, Sample.write(folder, name, text).getPath(), "--time t " + options, values);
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
