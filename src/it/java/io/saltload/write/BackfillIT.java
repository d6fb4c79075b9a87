package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.TimeWindow;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.write.backfill.Windows;
import java.io.File;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackfillIT {
  private static final int DAY = 1440;

  private final String table = Mini.newTable();
  @TempDir File folder;

  private Run backfill(String input, String more) {
    return Mini.run(
        "backfill --table % --regions 2 --input % --from 2024-01-01 " + Sample.OPTIONS + " " + more,
        table,
        folder.toURI() + input);
  }

  private Sample writeDay(int day, String extra) throws IOException {
    Sample sample = Sample.minutes(day * DAY, day * DAY + 5, "v");
    Sample.write(folder, LocalDate.of(2024, 1, 1).plusDays(day) + ".csv", sample.csv() + extra);
    return sample;
  }

  @Test
  @Tag("slow")
  void ninetyDaysGoOnPastABadAndAMissingOne() throws IOException {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    for (int day = 0; day < 90; day++) {
      if (day != 20 && day != 40) {
        rows.putAll(writeDay(day, "").rows);
      }
    }
    writeDay(20, "never,s,1\n");
    Run first = backfill("{yyyy-MM-dd}.csv", "--to 2024-03-31").exits(3);
    assertThat(first.text("error"))
        .contains("2 of 90", "2024-01-21T00:00:00Z, 2024-02-10T00:00:00Z");
    assertThat(Collections.frequency(first.each("windows", "status"), "loaded")).isEqualTo(88);
    assertThat(Mini.contents(table)).isEqualTo(rows);
    rows.putAll(Sample.merged(writeDay(20, ""), writeDay(40, "")));
    List<String> statuses =
        backfill("{yyyy-MM-dd}.csv", "--to 2024-03-31").ok().each("windows", "status");
    assertThat(
            IntStream.range(0, 90)
                .filter(day -> !statuses.get(day).equals("already-loaded"))
                .toArray())
        .containsExactly(20, 40);
    assertThat(Mini.contents(table)).isEqualTo(rows);
  }

  @Test
  void aLateRecordUnderTheNextDayStillLoads() throws IOException {
    writeDay(1, "2024-01-01T23:59:00Z,late,1\n2023-12-31T00:00:00Z,early,1\n");
    backfill("{yyyy-MM-dd}.csv", "--to 2024-01-03").exits(5);
    Run run = backfill("{yyyy-MM-dd}.csv", "--to 2024-01-03 --allow-missing").ok();
    assertThat(run.each("windows", "status")).containsExactly("empty", "already-loaded");
    assertThat(List.of(run.number("loaded"), run.number("outsideWindow"))).containsExactly(7L, 0L);
  }

  @Test
  void withoutAPatternEachWindowFilters() throws IOException {
    Sample sample = Sample.minutes(0, 150, "v");
    sample.writeTo(folder, "all.csv");
    Run run = backfill("all.csv", "--to 2024-01-01T03:00 --every 1h").ok();
    assertThat(run.each("windows", "loaded")).containsExactly("60", "60", "30");
    assertThat(run.out).doesNotContain("unfinished", "repeats");
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(backfill("all.csv", "--to 2024-01-01T03:00 --every 3h").ok().out)
        .contains("repeats");
  }

  @Test
  void daysFollowTheZone() {
    ZoneId zone = ZoneId.of("Europe/Berlin");
    long start = LocalDate.of(2024, 3, 30).atStartOfDay(zone).toInstant().toEpochMilli();
    List<TimeWindow> days = Windows.cut(new TimeWindow(start, start + 50 * 3_600_000L), "1d", zone);
    assertThat(days)
        .extracting(day -> (day.to() - day.from()) / 3_600_000)
        .containsExactly(24L, 23L, 3L);
    assertThat(Windows.inputsFor(days.get(1), List.of("/{yyyy/MM/dd}/{a,b}"), zone))
        .containsExactly("/2024/03/31/{a,b}");
  }
}
