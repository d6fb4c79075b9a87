package io.saltload.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.mapreduce.ImportTsv;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds importtsv to HBase's own tool, on the same bytes and the same command line. */
class ImportTsvIT {
  private static final String COLUMNS = "-Dimporttsv.columns=d:a,HBASE_ROW_KEY,m:b:c,m,d:x:long";
  private static final String SKIP = "-Dimporttsv.skip.bad.lines=true";

  /** Each character stands for its byte. */
  private static final List<String> PIECES =
      List.of(
          "",
          "",
          "a",
          " b ",
          "\"",
          "\"q,r\"",
          "\\",
          "\\N",
          "\\t",
          "\u00ff\u00c3",
          "\u00c3\u00a9",
          "\0",
          "101.0",
          "#",
          "\t",
          "|");

  private static String newTable() throws IOException {
    TableName name = TableName.valueOf(Mini.newTable());
    Mini.HBASE.createTable(name, new byte[][] {{'d'}, {'m'}}, new byte[][] {{'5'}}).close();
    return name.getNameAsString();
  }

  private static Path write(String name, String text) throws IOException {
    Path file = new Path("/tsv/day=" + Mini.newTable(), name);
    try (OutputStream out = Mini.HBASE.getTestFileSystem().create(file);
        OutputStream packed = name.endsWith(".gz") ? new GZIPOutputStream(out) : out) {
      packed.write(text.getBytes(ISO_8859_1));
    }
    return file;
  }

  /**
   * ImportTsv's order among a key's lines holds only for Puts from one task, so only those get
   * repeats.
   */
  private static String lines(long seed, char separator, boolean repeats) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder("\u00ef\u00bb\u00bf");
    for (int line = 0; line < 400; line++) {
      List<String> fields =
          random
              .ints(random.nextInt(1, 7), 0, PIECES.size())
              .mapToObj(i -> PIECES.get(i).replace(separator, '_'))
              .collect(toList());
      if (fields.size() > 1) {
        fields.set(
            1,
            random.nextInt(20) == 0 ? "" : (repeats ? random.nextInt(40) : line) + fields.get(1));
        // HBase's tool fails on a line that gives no cell.
        fields.set(
            0,
            fields.get(0)
                + (fields.stream().filter(field -> !field.isEmpty()).count() < 2 ? "v" : ""));
      }
      text.append(String.join("" + separator, fields))
          .append(List.of("\n", "\n", "\r\n", "\r").get(random.nextInt(4)));
    }
    return text + "last" + separator + "unended";
  }

  private static List<String> line(
      List<String> options, String table, Path input, boolean asFiles) {
    List<String> words = new ArrayList<>(options);
    if (asFiles) {
      words.add("-Dimporttsv.bulk.output=/out/" + table);
    }
    words.addAll(List.of(table, input.toString()));
    return words;
  }

  private static Run own(List<String> words) {
    return Run.inProcess(
        Mini.conf(),
        null,
        Stream.of(List.of("importtsv", "--json"), words).flatMap(List::stream).collect(toList()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "'\t'; false; false; a.tsv",
        "'\t'; true; true; a.tsv",
        "','; false; true; a.csv",
        "'|'; true; false; a.txt.gz"
      })
  void givesTheSameCells(char separator, boolean asFiles, boolean skipsEmpty, String name)
      throws Exception {
    Path input = write(name, lines(separator + (asFiles ? 1 : 0), separator, !asFiles));
    List<String> options =
        List.of(
            COLUMNS,
            SKIP,
            "-Dimporttsv.separator=" + separator,
            "-Dimporttsv.skip.empty.columns=" + skipsEmpty);
    String theirs = newTable();
    String ours = newTable();
    List<String> split = new ArrayList<>(List.of("-D" + FileInputFormat.SPLIT_MAXSIZE + "=701"));
    split.addAll(line(options, ours, input, asFiles));

    assertThat(
            ToolRunner.run(
                Mini.conf(),
                new ImportTsv(),
                line(options, theirs, input, asFiles).toArray(String[]::new)))
        .isZero();
    Run run = own(split).ok();

    assertThat(run.text("status")).isEqualTo(asFiles ? "built" : "loaded");
    for (String table : asFiles ? List.of(theirs, ours) : List.<String>of()) {
      assertThat(Mini.cells(table)).isEmpty();
      assertThat(
              ToolRunner.run(
                  Mini.conf(),
                  new BulkLoadHFilesTool(Mini.conf()),
                  new String[] {"/out/" + table, table}))
          .isZero();
    }
    assertThat(Mini.cells(ours)).hasSizeGreaterThan(300).isEqualTo(Mini.cells(theirs));
    assertThat(run.number("rejected")).isPositive();
    assertThat(
            Mini.HBASE
                .getTestFileSystem()
                .getContentSummary(new Path(run.text("rejects"), input.getParent().getName()))
                .getLength())
        .isPositive();
  }

  @Test
  void aBadLineFailsItAndIsKept() throws IOException {
    String table = newTable();
    Path input = write("a.tsv", "1\tk\nno separator \u00ff\n");

    Run run = own(line(List.of(COLUMNS), table, input, false)).exits(3);

    assertThat(run.text("error")).contains("a.tsv:2", "importtsv.skip.bad.lines=true");
    try (InputStream kept =
        Mini.HBASE
            .getTestFileSystem()
            .open(new Path(run.text("rejects"), input.getParent().getName() + "/a.tsv"))) {
      assertThat(new String(kept.readAllBytes(), ISO_8859_1)).isEqualTo("no separator \u00ff\n");
    }
    assertThat(Mini.cells(table)).isEmpty();
  }

  @Test
  void itHeedsNoLayoutWritesEachTimeAndCanBeUndone() throws IOException {
    String table = Mini.newTable();
    Mini.run("create --table % --id id --types a=long --regions 2", table).ok();
    Mini.put(table, "k", "d:a", "old");
    List<String> words =
        line(
            List.of("-Dimporttsv.columns=HBASE_ROW_KEY,d:a"),
            table,
            write("a.tsv", "k\t1\n"),
            false);
    own(words).ok();
    Mini.put(table, "k", "d:a", "between");

    String again = own(words).ok().text("loadId");

    assertThat(Mini.cells(table)).containsExactly("k d:a=1");
    Mini.run("verify --table % --load-id %", table, again).ok();
    Mini.run("undo --table % --load-id %", table, again).ok();
    assertThat(Mini.cells(table)).containsExactly("k d:a=between");
  }

  @Test
  void onlyAnOutputFolderCreatesTheTable() throws IOException {
    String table = Mini.newTable();
    Path input = write("a.tsv", "1\tk\n");

    own(line(List.of(COLUMNS), table, input, false)).exits(2);
    own(line(List.of(COLUMNS), table, input, true)).ok();

    assertThat(Mini.run("status --json --table %", table).ok().json().has("layout")).isFalse();
    assertThat(own(line(List.of(COLUMNS), table, input, true)).exits(2).text("error"))
        .contains("exists");
  }
}
