package io.saltload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Columnar;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** run.sh and the embedded HBase, as a user starts them. */
@Tag("own-jvm")
class EmbeddedIT {
  @TempDir File folder;

  private ProcessBuilder command(String line, Object... values) {
    return Clusters.runScript(
        new File("."),
        new File(folder, "a home"),
        line.isEmpty() ? List.of() : Run.words(line, values));
  }

  private Run run(String line, Object... values) throws Exception {
    return Run.of(command(line, values));
  }

  private Run onSmallHeap(String line, Object... values) throws Exception {
    ProcessBuilder command = command(line, values);
    command.environment().put("SALTLOAD_OPTS", "-Xmx256m");
    return Run.of(command);
  }

  @AfterEach
  void stop() throws Exception {
    run("local stop").ok();
  }

  @Test
  void dataSurvivesARestartAndAKill() throws Exception {
    Run first = run("").ok();
    assertThat(first.out).contains("Loaded and verified 1,932 rows", "█");
    assertThat(first.err).contains("embedded HBase");
    run("local start").ok();
    String load = "load --table put --input % --mode put " + Sample.OPTIONS;
    URI input = Sample.minutes(0, 200, "v").writeTo(folder, "a.csv");
    assertThat(run(load + " --verbose", input).ok().err).contains("io.sort.mb: 16");
    ProcessHandle server =
        ProcessHandle.of(
                Long.parseLong(
                    Files.readString(new File(folder, "a home/server.pid").toPath()).strip()))
            .orElseThrow();
    server.destroyForcibly();
    run("local start").ok();
    assertThat(run("verify --table readings --json").ok().number("rows")).isEqualTo(1932);
    assertThat(run("scan --table put --json").ok().number("rows")).isEqualTo(200);
    assertThat(
            Run.of(command(load + " --verbose", input).redirectErrorStream(true))
                .ok()
                .text("status"))
        .isEqualTo("already-loaded");
  }

  @Test
  @Tag("slow")
  void extremeInputFitsASmallHeap() throws Exception {
    String options = "load --table t --regions 1 " + Sample.OPTIONS + " --input %";
    Run oneKey =
        onSmallHeap(
                options,
                write("t,id,v\n", "2024-01-01T00:00:00Z,sensor,some value\n".repeat(1000), 1000))
            .ok();
    assertThat(List.of(oneKey.number("loaded"), oneKey.number("duplicates")))
        .containsExactly(1L, 999_999L);
    assertThat(
            onSmallHeap(options, write("t,id,v,", "x".repeat(1 << 20), 1024))
                .exits(3)
                .text("error"))
        .contains("big.csv:1", "8 MiB");
    String unclosed = Sample.minutes(0, 5000, "v").csv() + "2024-02-01,s,\"open\n";
    assertThat(
            onSmallHeap(
                    options,
                    write(unclosed, "2024-01-01T00:00:00Z,s1,12345678\n".repeat(1 << 15), 1000))
                .exits(3)
                .text("error"))
        .contains("big.csv:5002", "quote");
  }

  @Test
  @Tag("slow")
  void columnarFilesThatUnpackToMoreThanTheHeapFitIt() throws Exception {
    int records = 30_000;
    String time = "2024-01-01T00:00:00Z";
    String value = "x".repeat(10_000);
    Columnar.parquet(
        new File(folder, "in/a.parquet"),
        writer -> writer.withDictionaryEncoding(false).withCompressionCodec(SNAPPY),
        "required binary t (STRING); required binary v (STRING);",
        records,
        (record, i) -> record.append("t", time).append("v", value));
    Columnar.orc(
        new File(folder, "in/b.orc"),
        "snappy",
        "struct<t:string,v:string>",
        records,
        (columns, i) -> {
          ((BytesColumnVector) columns[0]).setVal(0, time.getBytes(UTF_8));
          ((BytesColumnVector) columns[1]).setVal(0, value.getBytes(UTF_8));
        });
    Columnar.avro(
        new File(folder, "in/c.avro"),
        "snappy",
        "{'name':'t','type':'string'},{'name':'v','type':'string'}",
        records,
        (record, i) -> {
          record.put("t", time);
          record.put("v", value);
        });
    Run run =
        onSmallHeap("load --table t --regions 1 --time t --json --input %", new File(folder, "in"))
            .ok();
    assertThat(List.of(run.number("loaded"), run.number("duplicates")))
        .containsExactly(1L, 3L * records - 1);
  }

  private File write(String head, String block, int times) throws IOException {
    File file = new File(folder, "big.csv");
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(head.getBytes(UTF_8));
      byte[] bytes = block.getBytes(UTF_8);
      for (int i = 0; i < times; i++) {
        out.write(bytes);
      }
    }
    return file;
  }

  @Test
  @Tag("slow")
  void loadsColumnarFiles(@TempDir File scratch) throws Exception {
    List<String> formats = List.of("parquet", "orc", "avro");
    for (int i = 0; i < formats.size(); i++) {
      Columnar.minutes(new File(scratch, "in/" + i), formats.get(i), "zstd", 10 * i, 10 * i + 10);
    }
    Run run =
        Run.of(
                Clusters.runScript(
                    new File("."),
                    new File(scratch, "home"),
                    Run.words(
                        "load --table t --regions 1 --input % " + Sample.OPTIONS,
                        new File(scratch, "in"))))
            .ok();
    assertThat(run.number("loaded")).isEqualTo(30);
  }
}
