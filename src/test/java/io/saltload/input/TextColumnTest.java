package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TextColumnTest {
  private static final int CAPACITY = 16;
  private static final int ROOM = 400;

  /** Those that a code could take for its end or its sign, and an ordinary one. */
  private static final byte[] BYTES = {0, 1, 127, -128, -1, 'a'};

  private final SplittableRandom random = new SplittableRandom(1);
  private final TextColumn column = new TextColumn(CAPACITY, ROOM);
  private final Fields record = new Fields(null);

  @Test
  void anyBytesComeBackAndKeptCodesOutliveTheirBatch() {
    Map<Long, byte[]> kept = new LinkedHashMap<>();
    int refused = 0;
    for (int batch = 0; batch < 2000; batch++) {
      column.clear();
      List<Long> older = List.copyOf(kept.keySet());
      List<byte[]> added = new ArrayList<>();
      while (added.size() < CAPACITY && !column.isFull()) {
        if (!older.isEmpty() && random.nextBoolean()) {
          long code = older.get(random.nextInt(older.size()));
          column.add(code);
          added.add(kept.get(code));
          continue;
        }
        byte[] word = word();
        long code = column.codeOf(Arrays.copyOf(word, word.length + 1), word.length);
        column.add(code);
        added.add(word);
        if (random.nextInt(8) == 0) {
          if (column.keep(code)) {
            kept.put(code, word);
          } else {
            refused++;
          }
        }
      }
      assertThat(column.left()).isEqualTo(added.size());
      added.forEach(word -> assertThat(next()).isEqualTo(word));
    }
    assertThat(refused).isPositive();
  }

  private byte[] word() {
    byte[] word = new byte[random.nextInt(50) == 0 ? 4 * ROOM : random.nextInt(11)];
    for (int i = 0; i < word.length; i++) {
      word[i] = BYTES[random.nextInt(BYTES.length)];
    }
    return word;
  }

  private byte[] next() {
    record.clear();
    addNext();
    assertThat(record.isNull(0)).isFalse();
    byte[] copy = new byte[column.length() + Long.BYTES];
    column.copyTo(copy, 0);
    byte[] word = Arrays.copyOf(record.bytes(), record.length(0));
    assertThat(Arrays.copyOf(copy, column.length())).isEqualTo(word);
    return word;
  }

  private void addNext() {
    column.advance();
    column.addTo(record);
  }

  @Test
  void longTextFillsABatchBeforeItsCountDoes() {
    column.add(column.codeOf(new byte[ROOM], ROOM));
    assertThat(column.isFull()).isTrue();
    column.clear();
    assertThat(column.isFull()).isFalse();
  }

  @Test
  void anInstantTravelsWithItsOwnTextOnly() {
    Instant instant = Instant.ofEpochSecond(-1, 999_999_999);
    byte[] text = instant.toString().getBytes(UTF_8);
    column.add(column.codeOf(text, instant));
    column.add(column.codeOf(text, text.length));
    column.add(TextColumn.NONE);
    for (int i = 0; i < 3; i++) {
      addNext();
    }
    assertThat(record.text(0)).isEqualTo(record.text(1)).isEqualTo(instant.toString());
    assertThat(record.millis(0)).isEqualTo(-1);
    assertThat(record.millis(1)).isEqualTo(Fields.NO_TIME);
    assertThat(record.isNull(2)).isTrue();
  }

  @Test
  void noTimeOutlivesItsRecordOrOverflows() {
    byte[] text = {'t'};
    column.add(column.codeOf(text, Instant.EPOCH));
    column.add(column.codeOf(text, text.length));
    column.add(column.codeOf(text, Instant.MAX));
    column.add(column.codeOf(text, Instant.ofEpochMilli(7)));
    addNext();
    record.clear();
    for (int i = 0; i < 3; i++) {
      addNext();
    }
    assertThat(List.of(record.millis(0), record.millis(1), record.millis(2)))
        .containsExactly(Fields.NO_TIME, Fields.NO_TIME, 7L);
  }
}
