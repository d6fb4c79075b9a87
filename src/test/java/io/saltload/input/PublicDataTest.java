package io.saltload.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.saltload.cli.LocalBuild;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.text.HeaderFinder;
import io.saltload.job.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on public data sets, which are not in the repository. Skipped where they are absent. */
class PublicDataTest {
  private static final File DATA =
      new File(System.getProperty("saltload.data", "")).getAbsoluteFile();

  @TempDir File folder;

  @BeforeEach
  void needsTheData() {
    Assumptions.assumeTrue(System.getProperty("saltload.data") != null);
  }

  private LocalBuild build(String name, String options, Object... values) throws IOException {
    return new LocalBuild(folder, new File(DATA, name), options, values);
  }

  private static String firstKey(LocalBuild build) {
    return build.rows.keySet().stream()
        .min(Comparator.comparing(key -> key.substring(3)))
        .orElseThrow();
  }

  @Test
  void weather() throws IOException {
    LocalBuild build =
        build(
            "nyc_airport_weather_2013.csv",
            "--time time_hour --id origin --splits 10,20,30,40,50,60,70,80,90");
    assertThat(IntStream.range(0, 10).mapToLong(build.built.tally::rowsIn).toArray())
        .containsExactly(2542, 2660, 2562, 2611, 2597, 2585, 2600, 2631, 2625, 2702);
    assertThat(firstKey(build)).isEqualTo("99-1357020000000-EWR");
  }

  @Test
  void quakesInThreeFormats() throws IOException {
    assertThat(build("usgs_quakes_2018.csv", "--time time").rows)
        .hasSize(9332)
        .isEqualTo(build("usgs_quakes_2018.derived.tsv", "--time time").rows);
    assertThat(build("usgs_week_2018.derived.jsonl", "--time properties.time --id id").rows)
        .hasSize(1707);
  }

  @Test
  void sensors() throws IOException {
    Set<String> keys = build("nab_machine_temperature.csv", "--time timestamp").rows.keySet();
    assertThat(keys).hasSize(22_695);
    assertThat(keys.stream().map(key -> key.substring(3, 16)).distinct()).hasSize(22_683);
    LocalBuild power = build("nrel_serf_ac_power.csv", "--time measured_on");
    assertThat(power.rows).hasSize(10_000);
    assertThat(firstKey(power))
        .contains("-" + Instant.parse("2016-07-01T07:00:00Z").toEpochMilli());
    LocalBuild sun =
        build(
            "nrel_midc_20181014.csv",
            "--time % --time-format % --zone -07:00",
            "DATE (MM/DD/YYYY),MST",
            "MM/dd/yyyy HH:mm");
    assertThat(sun.rows).hasSize(1440);
    assertThat(firstKey(sun)).contains("-" + Instant.parse("2018-10-14T07:00:00Z").toEpochMilli());
  }

  @Test
  void datesInTwoSpellings() throws IOException {
    LocalBuild build = build("quakes_1965_2016.csv", "--time Date --time-format MM/dd/yyyy");
    assertThat(List.of(build.counts.read, build.counts.duplicates, build.counts.loaded))
        .containsExactly(23_412L, 2L, 23_407L);
    assertThat(build.reasons())
        .extracting(reason -> reason.replaceAll(".*csv:| .*", ""))
        .containsExactly("3380", "7514", "20652");
    assertThat(
            build("quakes_1965_2016.csv", "--time Date --time-format MM/dd/yyyy --time-format iso")
                .counts
                .rejected)
        .isZero();
    assertThat(build("quakes_1965_2016.csv", "--time Date").rows).isEqualTo(build.rows);
  }

  @Test
  void csvSpectrum() throws Exception {
    Collection<File> files =
        FileUtils.listFiles(new File(DATA, "csv-spectrum"), new String[] {"csv"}, false);
    assertThat(files).isNotEmpty();
    for (File csv : files) {
      InputOptions options = new InputOptions();
      SourceFile file = new InputFiles(LocalBuild.conf(), List.of(csv.toString())).files().get(0);
      SourceOpener opener = new SourceOpener(LocalBuild.conf(), options, ColumnChoice.ALL);
      InputHead head = HeaderFinder.find(opener, file);
      JsonArray records = new JsonArray();
      try (SliceReader reader = head.source.open(opener, InputSlice.whole(file, head))) {
        while (reader.next()) {
          JsonObject record = new JsonObject();
          for (int i = 0; i < reader.fields().count(); i++) {
            record.addProperty(reader.fields().names().get(i), reader.fields().text(i));
          }
          records.add(record);
        }
      }
      assertThat(records)
          .as(csv.getName())
          .isEqualTo(
              Json.read(
                  Files.readString(Paths.get(csv.toString().replace(".csv", ".json"))),
                  JsonArray.class));
    }
  }
}
