package io.saltload.input.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.input.record.BadRecordException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {

  private static String choose(String... values) {
    return String.join(
        " ",
        TimeInference.choose(
            Arrays.stream(values)
                .collect(
                    Collectors.toMap(
                        value -> value, value -> "a.csv:2", (a, b) -> a, LinkedHashMap::new))));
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
      assertThat(TimeInference.readOption("--from", text, List.of(), shanghai, null).toEpochMilli())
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
    "iso,2024-01-01,2024-01-01T00:00:00Z",
    "excel,45352.5,2024-03-01T12:00:00Z",
    "excel,45352.333333333,2024-03-01T08:00:00Z",
    "iso,2016-12-31T23:59:60Z,2016-12-31T23:59:59.999Z",
    "dd.MM.yyyy HH:mm:ssX,01.01.2017 00:59:60+01,2016-12-31T23:59:59.999Z",
    "yyyy-MM-dd HH:mm zzzz,2024-01-01 00:00 Eastern Daylight Time,2024-01-01T04:00:00Z",
    "yyyy-MM-dd HH:mm z,2024-07-01 02:00 CET,2024-07-01T01:00:00Z",
    "yyyy-MM-dd HH:mm[ z],2012-07-01 04:00 MSK,2012-07-01T00:00:00Z",
    "yyyy-MM-dd HH:mm z,2024-07-01 02:00 GMT+02:00,2024-07-01T00:00:00Z"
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
}
