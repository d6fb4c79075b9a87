package io.saltload.input.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.LocalBuild;
import io.saltload.input.record.BadRecordException;
import io.saltload.internal.key.KeyFormat;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
  @TempDir File folder;

  private static String choose(String... values) {
    return TimeInference.choose(
        Arrays.stream(values)
            .collect(
                Collectors.toMap(
                    value -> value, value -> "a.csv:2", (a, b) -> a, LinkedHashMap::new)));
  }

  private static long read(String format, String text) throws BadRecordException {
    return new TimeReader(List.of(format), false, ZoneOffset.UTC, null).read(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-01 08:00:00",
        "2024-01-01T08:00",
        "2024-01-01T08:00:00.000999",
        "2024-1-1 8:00 AM",
        "2024-01-01T00:00:00Z",
        "2024-01-01 01:00:00+01",
        "2023-12-31 19:00:00 -0500",
        "2024-01-01 00:00:00 UTC",
        "2023-12-31T24:00Z",
        "20240101T080000",
        "2024/01/01 08:00:00",
        "2024.01.01 08:00",
        "1 Jan 2024 08:00",
        "01-JAN-2024 08:00:00",
        "January 1, 2024 at 8:00 am",
        "Mon, 01 Jan 2024 00:00:00 GMT",
        "01/Jan/2024:08:00:00 +0800",
        "1704067200",
        "1704067200.0004",
        "1704067200000",
        "1704067200000999",
        "1704067200000999999"
      })
  void readsEverySpellingWhateverTheJvmsZoneAndLocale(String text) throws BadRecordException {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Lima"));
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    try {
      ZoneId shanghai = ZoneId.of("Asia/Shanghai");
      assertThat(new TimeReader(List.of(choose(text)), true, shanghai, null).read(text))
          .isEqualTo(1_704_067_200_000L);
      assertThat(TimeInference.readOption("--from", text, List.of(), shanghai, null))
          .isEqualTo(1_704_067_200_000L);
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "yyyy-MM,2024-03,2024-03-01T00:00:00Z",
    "yyyy,1965,1965-01-01T00:00:00Z",
    "dd/MM/yyyy,3/4/2024,2024-04-03T00:00:00Z",
    "yyyyMMddHH,2024010113,2024-01-01T13:00:00Z",
    "MM/dd/yyyy HH:mm,12/31/2023 24:00,2024-01-01T00:00:00Z",
    "yyyy DDD HHmm,2024 060 2400,2024-03-01T00:00:00Z",
    "dd MMM yy hh:mm a,05 mar 24 01:30 pm,2024-03-05T13:30:00Z",
    "yyyy-MM-dd HH:mm VV,2024-06-01 02:00 Europe/Paris,2024-06-01T00:00:00Z",
    "epoch-seconds,-0.0001,1969-12-31T23:59:59.999Z",
    "epoch-millis,1,1970-01-01T00:00:00.001Z",
    "iso,2024-01-01,2024-01-01T00:00:00Z"
  })
  void readsPatterns(String format, String text, Instant expected) throws BadRecordException {
    assertThat(read(format, text)).isEqualTo(expected.toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({
    "iso,2024-02-30",
    "iso,2024-01-01T24:01",
    "iso,2024-01-01 10:00 CST",
    "iso,2287-01-01",
    "iso,0000-12-31",
    "iso,1704067200",
    "dd/MM/yyyy,30/02/2024",
    "dd/MM/yyyy HH:mm,30/02/2024 24:00",
    "dd/MM/yyyy,01/02/24",
    "epoch-millis,1.7E+12",
    "epoch-seconds,1704067200000"
  })
  void rejectsWhatIsNoTime(String format, String text) {
    assertThatThrownBy(() -> read(format, text))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"YYYY-MM-dd", "yyyy-mm-dd", "yyyy-MM-dd hh:mm", "HH:mm", "epoch"})
  void refusesPatternsThatWouldMisread(String pattern) {
    assertThatThrownBy(() -> TimeReader.requireUsable(List.of(pattern)))
        .hasMessageContaining("Cannot use --time-format");
  }

  @Test
  void neverGuessesAnOrder() {
    assertThatThrownBy(() -> choose("03/04/2024"))
        .hasMessageContainingAll("a.csv:2", "--time-format \"MM/dd/yyyy\" or \"dd/MM/yyyy\"");
    assertThatThrownBy(() -> choose("03.04.2024 10:00", "25.04.2024 10:00"))
        .hasMessageEndingWith("--time-format \"dd.MM.yyyy HH:mm\"");
    assertThatThrownBy(() -> choose("20240101")).hasMessageContaining("--time-format yyyyMMdd,");
    assertThatThrownBy(() -> choose("2024010112", "2024010113"))
        .hasMessageContaining("--time-format yyyyMMddHH,");
    assertThatThrownBy(() -> choose("45292.5")).hasMessageContaining("--time-format");
    assertThat(choose("2024-02-30")).isEqualTo("iso");
  }

  @Test
  void oneReadingServesTheWholeLoad() throws IOException {
    LocalBuild build =
        new LocalBuild(
            folder,
            Sample.write(
                folder, "a.csv", "t\n1704067200000\n1704067200001\n-1\n1704067200\n2024-01-01\n"),
            "--time t");
    assertThat(build.timeFormats).containsExactly("epoch-millis");
    assertThat(build.column("d:t")).containsExactly("-1", "1704067200000", "1704067200001");
    assertThat(build.reasons()).hasSize(2).first().asString().contains("a.csv:5", "10 digits");
  }

  @Test
  void daylightSavingTakesTheEarlierOffsetAndIsCounted() throws IOException {
    URI file =
        Sample.write(
            folder,
            "a.csv",
            "day,at,id,v\n"
                + "2024-03-31,02:30,a,skipped\n"
                + "2024-10-27,02:30,a,first\n"
                + "2024-10-27,02:30,a,second\n"
                + "2024-10-28,,a,none\n");
    LocalBuild build = new LocalBuild(folder, file, "--time day,at --id id --zone Europe/Berlin");
    assertThat(build.rows.keySet())
        .extracting(
            key ->
                Instant.ofEpochMilli(KeyFormat.TIME_FIRST.timeOf(key.getBytes(UTF_8)).orElseThrow())
                    .toString())
        .containsExactlyInAnyOrder("2024-03-31T01:30:00Z", "2024-10-27T00:30:00Z");
    assertThat(List.of(build.counts.ambiguousTimes, build.counts.conflicts, build.counts.rejected))
        .containsExactly(3L, 1L, 1L);
  }
}
