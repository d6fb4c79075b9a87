package io.saltload.source.columnar;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The text of a dictionary's first words, side by side in one array. As objects of their own, they
 * would cost more to fetch than to print again.
 */
final class PrintedWords {
  /** The place of a word that is not kept. Any other holds an end and a start. */
  static final long NOWHERE = 0;

  /** Room for an instant's text. Where words are longer, fewer are kept. */
  private static final int BYTES_A_WORD = 32;

  private final int room;
  private final long[] places;
  private @Nullable Instant[] instants = {};
  private byte[] text = {};
  private int used;

  PrintedWords(int words, int mostWords) {
    places = new long[Math.min(words, mostWords)];
    room = mostWords * BYTES_A_WORD;
  }

  boolean hasRoomFor(int id) {
    return id < places.length && used < room;
  }

  long placeOf(int id) {
    return id < places.length ? places[id] : NOWHERE;
  }

  long keep(int id, byte[] word, @Nullable Instant instant) {
    int start = used;
    used = Math.addExact(start, word.length);
    if (used > text.length) {
      text = Arrays.copyOf(text, Math.max(used, 2 * start));
    }
    System.arraycopy(word, 0, text, start, word.length);
    if (instant != null) {
      instants = instants.length == 0 ? new Instant[places.length] : instants;
      instants[id] = instant;
    }
    places[id] = (long) used << Integer.SIZE | start;
    return places[id];
  }

  void addTo(FlatRecord record, int column, int id, long place) {
    Instant instant = id < instants.length ? instants[id] : null;
    record.addText(column, text, (int) place, (int) (place >>> Integer.SIZE), instant);
  }
}
