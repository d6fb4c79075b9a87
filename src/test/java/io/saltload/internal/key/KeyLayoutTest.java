package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.internal.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyLayoutTest {
  private static String key(int buckets, long millis, String... id) {
    return new String(new KeyLayout(buckets, List.of()).key(millis, List.of(id)), UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "1700000000000,s1,100,07-1700000000000-s1",
    "1700000000000,s1,16,03-1700000000000-s1",
    "0,a,100,93-0000000000000-a",
    "-1,a,100,00--99999999999999-a",
    "1357020000000,EWR,100,99-1357020000000-EWR"
  })
  void matchesTheVectors(long millis, String id, int buckets, String expected) {
    assertThat(key(buckets, millis, id)).isEqualTo(expected);
    assertThat(KeyFormat.TIME_FIRST.timeOf(expected.getBytes(UTF_8))).hasValue(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "1700000000000,s1,100,75-s1|1700000000000",
    "1700000000000,s1,16,03-s1|1700000000000",
    "-1,EWR,100,88-EWR|-99999999999999"
  })
  void matchesTheIdFirstVectors(long millis, String id, int buckets, String expected) {
    byte[] key = new KeyLayout(KeyFormat.ID_FIRST, buckets, List.of("id")).key(millis, List.of(id));
    assertThat(key)
        .asString(UTF_8)
        .isEqualTo(expected)
        .matches(KeyFormat.ID_FIRST.patternOf(RowId.patternOf(List.of(id))));
    assertThat(KeyFormat.ID_FIRST.timeOf(Arrays.copyOf(key, key.length - 1))).isEmpty();
  }

  @Test
  void hashesARecordWithoutIdColumns() {
    RowId id = ContentId.of(Map.of("Time", "2023-11-14T22:13:20Z", "temp", "21.5", "note", ""));
    assertThat(new KeyLayout(100, List.of()).key(1_700_000_000_000L, id))
        .asString(UTF_8)
        .isEqualTo("99-1700000000000-a741cad4754cf265");
  }

  @Test
  void escapesSeparatorsInsideValues() {
    assertThat(key(100, 1_700_000_000_000L, "Zürich", "a|b"))
        .isEqualTo("13-1700000000000-Zürich|a\\|b");
    assertThat(
            List.of(
                key(1, 0, "ab", "c"),
                key(1, 0, "a", "bc"),
                key(1, 0, "a\\", "b"),
                key(1, 0, "a|b"),
                key(1, 0, "a", "b")))
        .doesNotHaveDuplicates();
  }

  @Test
  void byteOrderIsTimeOrder() {
    LongStream edges = LongStream.of(KeyTime.MIN_MILLIS, -1, 0, 1, KeyTime.MAX_MILLIS);
    LongStream times =
        LongStream.concat(edges, new Random(1).longs(5000, KeyTime.MIN_MILLIS, KeyTime.MAX_MILLIS));
    assertThat(times.sorted().mapToObj(millis -> key(1, millis, "a")).collect(toList())).isSorted();
  }

  @Test
  void timesFiveMinutesApartFillAllBucketsEvenly() {
    int[] rows = new int[100];
    for (long i = 0; i < 100_000; i++) {
      rows[Integer.parseInt(key(100, 1_700_000_100_000L + i * 300_000, "s").substring(0, 2))]++;
    }
    assertThat(Arrays.stream(rows).boxed()).allMatch(count -> count > 880 && count < 1120);
  }

  @Test
  void refusesWhatAKeyCannotHold() {
    assertThatThrownBy(() -> key(100, KeyTime.MAX_MILLIS + 1, "a")).hasMessageContaining("2286");
    assertThatThrownBy(() -> key(100, 0, "")).hasMessageContaining("empty");
    assertThatThrownBy(() -> key(100, 0, "a\tb")).hasMessageContaining("control");
    assertThatThrownBy(() -> key(100, 0, "a\u0085")).hasMessageContaining("control");
    assertThatThrownBy(() -> key(100, 0, "a".repeat(4080))).hasMessageContaining("4 KiB");
    assertThat(key(100, 0, "a".repeat(4079))).hasSize(4096);
  }

  @Test
  void printedBytesParseBackAndCannotDriveATerminal() {
    Random random = new Random(2);
    byte[] alphabet = "\\x41Fé|\033\n\u009b\u202e".getBytes(UTF_8);
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = new byte[random.nextInt(10)];
      for (int j = 0; j < bytes.length; j++) {
        bytes[j] = alphabet[random.nextInt(alphabet.length)];
      }
      String printed = ByteText.print(bytes);
      assertThat(ByteText.parse(printed)).as(printed).isEqualTo(bytes);
      assertThat(printed.chars()).noneMatch(c -> Printable.drivesTerminal((char) c.intValue()));
    }
    assertThat(ByteText.print("Zürich|a\\|b".getBytes(UTF_8))).isEqualTo("Zürich|a\\|b");
  }

  @Test
  void aKeyGivesBackItsTimeAndId() {
    for (long millis : new long[] {-1, 0, 1_700_000_000_000L}) {
      List<String> id = List.of("a|b", "c\\", "é-1");
      for (KeyFormat format : List.of(KeyFormat.TIME_FIRST, KeyFormat.ID_FIRST)) {
        byte[] key = new KeyLayout(format, 7, List.of("x", "y", "z")).key(millis, id);
        assertThat(format.timeOf(key)).hasValue(millis);
        assertThat(format.idOf(key)).isEqualTo(id);
        assertThat(format.idOf("plain".getBytes(UTF_8))).isEmpty();
      }
    }
  }
}
