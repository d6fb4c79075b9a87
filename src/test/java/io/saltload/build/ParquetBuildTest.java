package io.saltload.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.input.record.Limits;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole builds of Parquet files, whose columns differ from file to file. */
class ParquetBuildTest {
  private static final String TIME = "optional int64 t (TIMESTAMP(MILLIS,true));";
  private static final String ID = "optional binary id (STRING);";
  private static final String VALUE = "optional binary v (STRING);";

  @TempDir File folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--id id",
        "--id site,id --columns v",
        "--id id -D " + FileInputFormat.SPLIT_MAXSIZE + "=20000"
      })
  void mixedFilesGiveTheRowsAndCountsOfTheirCsv(String ids) throws IOException {
    write("site=a/1", TIME + ID + VALUE, 0);
    write("site=a/2", VALUE + TIME + ID, 1);
    for (String input : List.of("in", "text")) {
      Sample.write(folder, input + "/site=a/3.csv", "id,v,t\ncsv,1,2024-01-01T00:00:00Z\n");
    }
    write("site=b/4", ID + "optional int32 spare;" + VALUE + TIME, 2);
    String options = "--time t --from " + Sample.START + " " + ids;
    LocalBuild parquet = new LocalBuild(folder, folder + "/in", options);
    LocalBuild csv = new LocalBuild(folder, folder + "/text", options);
    assertThat(parquet.counts.loaded).isGreaterThan(3000);
    assertThat(parquet.counts.outsideWindow).isPositive();
    assertThat(parquet.counts.rejectReasons).containsKeys("time", "id");
    assertThat(parquet.rows).isEqualTo(csv.rows);
    assertThat(parquet.counts).usingRecursiveComparison().isEqualTo(csv.counts);
    assertThat(rejectsOf(parquet, "1.parquet.jsonl"))
        .contains(
            "{\"id\":\"s5\",\"v\":\"value 5\"}",
            "{\"t\":\""
                + Instant.ofEpochMilli(Sample.START + 27)
                + "\",\"id\":\"\",\"v\":\"value 9\"}");
  }

  /** Writes the same records as Parquet under "in", and as CSV under "text". */
  private void write(String name, String fields, int file) throws IOException {
    StringBuilder csv = new StringBuilder("t,id,v\n");
    Columnar.parquet(
        new File(folder, "in/" + name + ".parquet"),
        "snappy",
        fields,
        1500,
        (record, i) -> {
          if (i % 97 != 5) {
            long millis = Sample.START + (i % 89 == 7 ? -1 : 1) * (3L * i + file);
            record.append("t", millis);
            csv.append(Instant.ofEpochMilli(millis));
          }
          String id = i % 83 == 9 ? "" : "s" + i % 7;
          record.append("id", id).append("v", "value " + i);
          csv.append("," + id + ",value " + i + "\n");
        });
    Sample.write(folder, "text/" + name + ".csv", csv.toString());
  }

  private static List<String> rejectsOf(LocalBuild build, String name) throws IOException {
    File kept =
        FileUtils.listFiles(build.rejects, null, true).stream()
            .filter(file -> file.getName().endsWith(name))
            .findFirst()
            .orElseThrow();
    return Files.readAllLines(kept.toPath());
  }

  @Test
  void aRecordOverItsLimitIsRejectedWhicheverColumnMakesItSo() throws IOException {
    String huge = "x".repeat(Limits.RECORD_BYTES);
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer,
            TIME + ID + VALUE + "optional binary V (STRING);",
            5,
            (record, i) ->
                record
                    .append("t", Sample.START + i)
                    .append("id", i == 1 ? huge : "s")
                    .append("v", i == 2 ? huge : "stored")
                    .append("V", i == 3 ? huge : "read, but not stored"));
    LocalBuild build = new LocalBuild(folder, file, "--time t --id id --columns v");
    assertThat(build.counts.loaded).isEqualTo(2);
    assertThat(build.counts.rejectReasons).isEqualTo(Map.of("limit", 3L));
  }
}
