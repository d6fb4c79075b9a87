package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows by one id column of two. */
class WhereTest {
  private final MemoryFeed feed = new MemoryFeed();

  @ParameterizedTest
  @ValueSource(strings = {"time-first", "id-first"})
  void countsReplacesDeletesAndErases(String order) throws IOException {
    feed.file(
        "/a.csv", "00:10 ann x", "00:20 ann y|z", "00:10 bob x", "00:30 x ann", "00:40 anna y");
    String load =
        feed.run(
                "load --input /a.csv --time t --id id,v --columns id --buckets 2 --key-order "
                    + order)
            .ok()
            .text("loadId");
    assertThat(
            Stream.of("id=ann", "V=x", "v=y|z", "v=z", "id=ann id=bob", "id=ann v=x")
                .map(where -> feed.run("count --where " + where).ok().number("rows")))
        .containsExactly(2L, 2L, 1L, 0L, 3L, 1L);
    assertThat(feed.run("count --where user=ann").exits(2).text("error")).contains("id, v");
    assertThat(feed.run("delete --where id=").exits(2).text("error")).contains("empty");
    String replace = "load --time t --columns id --replace --where id=ann --input ";
    assertThat(feed.run(replace + "/a.csv").exits(3).text("error")).contains("--where");
    assertThat(feed.run(replace + feed.file("/b.csv", "00:50 ann x")).ok().number("removed"))
        .isEqualTo(2);
    assertThat(feed.run("delete --where v=x --no-undo").ok().number("removed")).isEqualTo(2);
    assertThat(feed.rows()).containsExactly("00:30 x|ann", "00:40 anna|y");
    assertThat(feed.run("verify --load-id " + load).ok().number("hiddenRows")).isEqualTo(3);
    feed.run("clean --older-than 0s").ok();
    Run status = feed.run("status --limit 1").ok();
    assertThat(status.err).contains("id erased");
    feed.run("verify --load-id " + status.each("history", "loadId").get(0)).ok();
  }
}
