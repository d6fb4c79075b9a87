package io.saltload.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.input.Limits;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole builds in which a mapper goes back and forth between columns and fields. */
class ColumnBuildTest {
  private static final String TIME = "optional int64 t (TIMESTAMP(MILLIS,true));";
  private static final String ID = "optional binary id (STRING);";
  private static final String VALUE = "optional binary v (STRING);";

  /** With any such text, every record goes through its fields. */
  private static final String BY_FIELDS = " --null never-seen";

  @TempDir File folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--id id",
        "--id site,id --columns v",
        "--id id -D " + FileInputFormat.SPLIT_MAXSIZE + "=20000"
      })
  void mixedFilesGiveTheRowsCountsAndRejectsOfTheirFields(String ids) throws IOException {
    write("site=a/1.parquet", TIME + ID + VALUE, 0);
    write("site=a/2.parquet", VALUE + TIME + ID, 1);
    Sample.write(folder, "in/site=a/3.csv", "id,v,t\ncsv,1,2024-01-01T00:00:00Z\n");
    write("site=b/4.parquet", ID + "optional int32 spare;" + VALUE + TIME, 2);
    String options = "--time t --from " + Sample.START + " " + ids;
    LocalBuild quick = new LocalBuild(folder, folder + "/in", options);
    LocalBuild usual = new LocalBuild(folder, folder + "/in", options + BY_FIELDS);
    assertThat(quick.counts.loaded).isGreaterThan(3000);
    assertThat(quick.counts.outsideWindow).isPositive();
    assertThat(quick.counts.rejectReasons).containsKeys("time", "id");
    assertThat(quick.rows).isEqualTo(usual.rows);
    assertThat(quick.counts).usingRecursiveComparison().isEqualTo(usual.counts);
    assertThat(rejectsOf(quick)).isEqualTo(rejectsOf(usual));
  }

  private void write(String name, String fields, int file) throws IOException {
    Columnar.parquet(
        new File(folder, "in/" + name),
        "snappy",
        fields,
        1500,
        (record, i) -> {
          if (i % 97 != 5) {
            record.append("t", Sample.START + (i % 89 == 7 ? -1 : 1) * (3L * i + file));
          }
          record.append("id", i % 83 == 9 ? "" : "s" + i % 7).append("v", "value " + i);
        });
  }

  private static Map<String, String> rejectsOf(LocalBuild build) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (File file : FileUtils.listFiles(build.rejects, null, true)) {
      files.put(file.getName(), Files.readString(file.toPath()));
    }
    return files;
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
