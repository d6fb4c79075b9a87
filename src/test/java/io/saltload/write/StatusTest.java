package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class StatusTest {
  private final MemoryFeed feed = new MemoryFeed();

  @Test
  void tellsWhatHappenedLastNight() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "05:00 a 2", "99:00 a 3");
    feed.file("/in/b.csv", "00:20 a 1");
    String load =
        feed.write("load --input /in --to 2024-01-01T01:00 --max-rejects 1").ok().text("loadId");
    feed.write("load --input /absent").exits(5);
    feed.file("/c.csv", "00:30 a 1");
    feed.cluster.onEffect(
        (moment, effect) -> {
          if (effect.startsWith("bulkLoad")) {
            throw new IOException("No region server");
          }
        });
    feed.write("load --input /c.csv").exits(1);

    Run status = feed.run("status").ok();
    assertThat(status.each("history", "state")).containsExactly("committing", "failed", "done");
    assertThat(status.each("history", "user")).containsOnly(System.getProperty("user.name"));
    assertThat(status.err)
        .contains(
            "stopped: No region server",
            "failed: No input file at /absent",
            "2 loaded, 1 rejected, 1 left out");

    JsonObject one =
        feed.run("status --load-id " + load)
            .ok()
            .json()
            .getAsJsonArray("history")
            .get(0)
            .getAsJsonObject();
    assertThat(one.get("inputFiles").toString()).contains("/in/a.csv", "/in/b.csv");
    assertThat(Stream.of("workBytes", "seconds").map(field -> one.get(field).getAsDouble()))
        .allMatch(figure -> figure > 0);
    assertThat(one.get("host").getAsString()).isNotEmpty();

    feed.cluster.fs().delete(new Path("/in/b.csv"), false);
    assertThat(feed.run("status --input /in/b.csv").ok().each("history", "loadId"))
        .containsExactly(load);
  }

  @Test
  void aRenamedFileLeadsToTheWriteThatTookItsRecords() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1");
    String load = feed.write("load --input /in --only-new").ok().text("loadId");
    feed.cluster.fs().rename(new Path("/in/a.csv"), new Path("/in/b.csv"));
    feed.write("load --input /in --only-new").ok();
    assertThat(feed.run("status --input /in/b.csv").ok().each("history", "loadId"))
        .containsExactly(load);
  }
}
