package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.KeyLayout;
import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Sample;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A null clears the stored cell, as a part of the load's one write. */
class NullsTest {
  private final MemoryFeed feed = new MemoryFeed();
  private int files;

  private String load(String fields) throws IOException {
    return "load --input "
        + feed.cluster.write(
            "/in/" + files++ + ".jsonl",
            ("{'t':'2024-01-01T00:10','id':'a'," + fields + "}\n").replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "'v':null;--mode bulk;00:10 a 2",
        "'v':null;--verify files;00:10 a 2",
        "'v':null;--skip-empty-cells;00:10 a 2",
        "'v':'';--types v=double;00:10 a 2",
        "'v':'';--types v=double --skip-empty-cells;00:10 a 1.5 2",
        "'v':'';--skip-empty-cells;00:10 a 1.5 2",
        "'w':3;--mode put;00:10 a 1.5 3",
        "'v':null,'w':3;--cells packed --family d --family e --columns v=e:v,w;00:10 a 3"
      })
  void isSavedProvedAndUndone(String fields, String options, String row) throws IOException {
    String first = feed.write(load("'v':1.5,'w':2") + " " + options).ok().text("loadId");
    List<String> before = feed.rows();
    String second = feed.write(load(fields) + " " + options).ok().text("loadId");
    assertThat(feed.rows()).containsExactly(row);
    feed.cluster.table("t").majorCompact();
    feed.run("verify --load-id " + first).ok();
    feed.run("undo --load-id " + second).ok();
    assertThat(feed.rows()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"before build", "before commit", "before verify"})
  void anEarlierLoadThatFinishesLaterLosesTheCell(String moment) throws IOException {
    String earlier = load("'v':1.5,'w':2");
    feed.kill(moment, earlier);
    feed.write(load("'v':null")).ok();
    feed.run("clean --older-than 0s").ok();
    feed.write(earlier).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2");
  }

  @Test
  void theProofFindsACellThatIsLeft() throws IOException {
    feed.write(load("'v':1.5")).ok();
    String id = feed.write(load("'v':null")).ok().text("loadId");
    feed.cluster.table("t").majorCompact();
    put(1);
    assertThat(feed.run("verify --load-id " + id).exits(4).text("error")).contains("a null");
  }

  @Test
  void aCellFromTheFutureThatWouldOutlastItIsNamed() throws IOException {
    feed.write(load("'v':1.5")).ok();
    put(1000 * feed.cluster.now());
    assertThat(feed.write(load("'v':null")).exits(2).text("error")).contains("d:v", "far ahead");
  }

  private void put(long timestamp) throws IOException {
    byte[] key = new KeyLayout(2, List.of("id")).key(Sample.START + 600_000, List.of("a"));
    feed.cluster
        .table("t")
        .send(
            List.of(
                new Put(key, timestamp)
                    .addColumn(Bytes.toBytes("d"), Bytes.toBytes("v"), Bytes.toBytes("9"))));
  }
}
