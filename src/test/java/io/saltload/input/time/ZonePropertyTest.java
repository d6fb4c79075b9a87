package io.saltload.input.time;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.key.KeyFormat;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A regular series that java.time writes in local time loads as the same instants, wherever its
 * file is split.
 */
class ZonePropertyTest {
  private static final List<String> ZONES =
      ZoneId.getAvailableZoneIds().stream().sorted().collect(toList());

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("zones", 80));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRegularSeriesKeepsItsInstants(int seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    ZoneId zone;
    ZoneOffsetTransition change;
    do {
      zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
      change =
          zone.getRules()
              .nextTransition(
                  LocalDate.of(1850 + random.nextInt(250), 1 + random.nextInt(12), 1)
                      .atStartOfDay(zone)
                      .toInstant());
    } while (change == null || (change.isGap() && random.nextInt(4) > 0));
    Duration shift = change.getDuration().abs();
    Duration period = Duration.ofMinutes(List.of(1, 7, 15, 30, 40, 60, 90).get(random.nextInt(7)));
    period = period.multipliedBy(1 + shift.dividedBy(period) / 60);
    List<Instant> instants = new ArrayList<>();
    Duration reach = shift.plus(period.multipliedBy(3));
    for (Instant at =
            change
                .getInstant()
                .minus(reach)
                .minusSeconds(random.nextBoolean() ? 0 : random.nextInt(3600));
        at.isBefore(change.getInstant().plus(reach));
        at = at.plus(period)) {
      instants.add(at);
    }
    if (random.nextBoolean()) {
      Collections.reverse(instants);
    }

    int ids = 1 + random.nextInt(3);
    boolean byId = random.nextBoolean();
    StringBuilder csv = new StringBuilder("t,k,v\n");
    Set<String> expected = new HashSet<>();
    for (int i = 0; i < ids * instants.size(); i++) {
      Instant at = instants.get(byId ? i % instants.size() : i / ids);
      int id = byId ? i / instants.size() : i % ids;
      csv.append(LocalDateTime.ofInstant(at, zone))
          .append(",s")
          .append(id)
          .append(',')
          .append(at)
          .append('\n');
      expected.add(at + " [s" + id + "] " + at);
    }
    MemoryCluster cluster = new MemoryCluster();
    cluster.write("/a.csv", csv.toString());
    cluster.conf().setLong(FileInputFormat.SPLIT_MAXSIZE, csv.length() / (1 + random.nextInt(12)));
    Run run =
        MemoryCommands.run(
            cluster,
            "load --table t --input /a.csv --time t --id k --buckets 1 --max-rejects 100% --zone "
                + zone);
    Set<String> found = new HashSet<>();
    try (ResultScanner rows = cluster.table("t").open(new Scan())) {
      for (Result row : rows) {
        found.add(
            Instant.ofEpochMilli(KeyFormat.TIME_FIRST.timeOf(row.getRow()).orElseThrow())
                + " "
                + KeyFormat.TIME_FIRST.idOf(row.getRow())
                + " "
                + Bytes.toString(row.getValue(new byte[] {'d'}, new byte[] {'v'})));
      }
    }
    assertThat(expected).as("%s every %s", change, period).containsAll(found);
    // Only a series that is sparser than the shift can pass through it with no step back.
    assertThat(found)
        .as("%s every %s", change, period)
        .hasSize(
            expected.size()
                - (change.isOverlap() && period.compareTo(shift) > 0
                    ? (int) run.ok().number("rejected")
                    : 0));
  }
}
