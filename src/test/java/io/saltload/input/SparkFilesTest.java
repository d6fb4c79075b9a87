package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import io.saltload.cli.LocalBuild;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.orc.EncryptionAlgorithm;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.parquet.example.data.simple.NanoTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columnar files whose values mean something else than their types say. */
class SparkFilesTest {
  private static final String VERSION = "org.apache.spark.version";

  @TempDir File folder;

  /** Writes as Spark does: instants as plain timestamps, in the JVM's zone. */
  private File orc(String zone, boolean bySpark, List<String> instants) throws IOException {
    File file = new File(folder, UUID.randomUUID() + ".orc");
    TypeDescription schema = TypeDescription.fromString("struct<t:timestamp>");
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try (org.apache.orc.Writer out =
        OrcFile.createWriter(
            new Path(file.toURI()), OrcFile.writerOptions(LocalBuild.conf()).setSchema(schema))) {
      if (bySpark) {
        out.addUserMetadata(VERSION, UTF_8.encode("3.5.7"));
      }
      VectorizedRowBatch batch = schema.createRowBatch();
      instants.forEach(
          at ->
              ((TimestampColumnVector) batch.cols[0])
                  .set(batch.size++, java.sql.Timestamp.from(Instant.parse(at))));
      out.addRowBatch(batch);
    } finally {
      TimeZone.setDefault(usual);
    }
    return file;
  }

  private List<String> times(File file) throws IOException {
    return new LocalBuild(folder, file, "--time t").column("d:t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "Europe/London", "America/Denver", "Australia/Sydney"})
  void sparksOrcHasItsInstantsInAnyZone(String zone) throws IOException {
    List<String> instants =
        List.of(
            "1965-07-01T12:00:00.250Z",
            "2024-01-01T00:00:00.123456Z",
            "2024-10-27T00:30:00Z",
            "2024-10-27T01:30:00Z");
    assertThat(times(orc(zone, true, instants))).isEqualTo(instants);
  }

  @Test
  void otherOrcHasItsWritersClock() throws IOException {
    List<String> noon = List.of("2024-07-01T12:00:00Z");
    assertThat(times(orc("UTC", true, noon))).containsExactly("2024-07-01T12:00:00");
    assertThat(times(orc("Europe/Berlin", false, noon))).containsExactly("2024-07-01T14:00:00");
  }

  @ParameterizedTest
  @CsvSource({"3.5.7,legacyINT96,UTC", "3.0.3,none,UTC", "3.5.7,legacyINT96,Europe/Berlin"})
  void int96IsInTheCalendarThatSparkWroteItIn(String version, String mark, String zone)
      throws IOException {
    GregorianCalendar old = new GregorianCalendar(TimeZone.getTimeZone(zone));
    old.clear();
    old.set(1500, 0, 1, 12, 0);
    long millis = old.getTimeInMillis();
    File file =
        Columnar.parquet(
            new File(folder, "a.parquet"),
            writer ->
                writer.withExtraMetaData(
                    Map.of(
                        VERSION,
                        version,
                        "org.apache.spark." + mark,
                        "",
                        "org.apache.spark.timeZone",
                        zone)),
            "required int96 t;",
            1,
            (record, i) ->
                record.append(
                    "t",
                    new NanoTime(
                        (int) Math.floorDiv(millis, 86_400_000) + 2_440_588,
                        Math.floorMod(millis, 86_400_000) * 1_000_000L)));
    assertThat(times(file))
        .containsExactly(
            LocalDateTime.of(1500, 1, 1, 12, 0).atZone(ZoneId.of(zone)).toInstant().toString());
  }

  @Test
  void anEncryptedColumnIsRefusedUnlessItIsLeftOut() throws IOException {
    File file = new File(folder, "a.orc");
    TypeDescription schema = TypeDescription.fromString("struct<t:bigint,k:bigint,pay:bigint>");
    InMemoryKeystore keys =
        new InMemoryKeystore().addKey("pii", EncryptionAlgorithm.AES_CTR_128, new byte[16]);
    try (org.apache.orc.Writer out =
        OrcFile.createWriter(
            new Path(file.toURI()),
            OrcFile.writerOptions(LocalBuild.conf())
                .setSchema(schema)
                .setKeyProvider(keys)
                .encrypt("pii:pay"))) {
      VectorizedRowBatch batch = schema.createRowBatch();
      Arrays.stream(batch.cols)
          .forEach(column -> ((LongColumnVector) column).vector[0] = Sample.START);
      batch.size = 1;
      out.addRowBatch(batch);
    }
    assertThatThrownBy(() -> times(file))
        .isInstanceOfSatisfying(
            SaltloadException.class, refusal -> assertThat(refusal.kind().exitCode()).isEqualTo(2))
        .hasMessageContainingAll("\"pay\"", "--columns");
    assertThat(new LocalBuild(folder, file, "--time t --id k --columns t,k").rows).hasSize(1);
  }
}
