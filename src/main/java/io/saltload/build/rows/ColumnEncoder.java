package io.saltload.build.rows;

import io.saltload.input.Limits;
import io.saltload.input.TextColumn;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.KeyTime;
import io.saltload.internal.key.RowId;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows that {@link RowEncoder} would, straight from a columnar file's columns. It takes
 * only plain records, and leaves all that might be rejected to the usual way.
 */
public final class ColumnEncoder {
  /** The columns that are stored, in HBase's order. */
  private final TextColumn[] values;

  private final KeyLayout keys;
  private final boolean skipsEmpty;
  private final TextColumn time;
  private final TextColumn[] ids;
  private final TextColumn[] unstored;
  private final byte[][] tags;

  /** Values up to this length cannot bring a cell or the record to its limit. */
  private final int safeLength;

  private final RowId id = new RowId();
  private byte[] row = new byte[256];

  /** Tells whether any values of the id columns will do, and each named field is a cell of text. */
  static boolean suits(RowRules rules, RowShape shape) {
    return shape.contentId == null
        && rules.onlyIds.isEmpty()
        && shape.unnamedFields.length == 0
        && !shape.names.contains("")
        && rules.cells.namesCellsForColumns()
        && shape.stored.stream()
            .allMatch(column -> rules.cells.types().of(column.qualifier()) == ValueType.STRING);
  }

  ColumnEncoder(RowRules rules, RowShape shape, TextColumn[] columns) {
    values = pick(columns, shape.storedFields);
    keys = rules.keys;
    skipsEmpty = rules.options.skipEmptyCells;
    time = columns[shape.timeFields[0]];
    ids = pick(columns, shape.idFields);
    List<TextColumn> others = new ArrayList<>(List.of(columns));
    others.removeAll(Set.copyOf(List.of(values)));
    unstored = others.toArray(TextColumn[]::new);
    tags = shape.cellTags;
    int besideValue =
        KeyLayout.MAX_KEY_BYTES
            + RowBuffer.CELL_OVERHEAD
            + IntStream.of(shape.columnBytes).max().orElse(0);
    safeLength = Math.min(rules.maxCellBytes - besideValue, Limits.RECORD_BYTES / columns.length);
  }

  private static TextColumn[] pick(TextColumn[] columns, int[] fields) {
    return IntStream.of(fields).mapToObj(field -> columns[field]).toArray(TextColumn[]::new);
  }

  /** Returns the current record's row, or null if it is outside the window or may be a reject. */
  public byte @Nullable [] encode(TimeWindow window, int slice, long linesBefore) {
    long millis = time.millis();
    byte[] key = KeyTime.fits(millis) && window.contains(millis) ? key(millis) : null;
    if (key == null || hasLongUnstored()) {
      return null;
    }
    int head = RowBytes.headLength(key.length);
    reserve(head);
    RowBytes.putHead(row, key, slice, linesBefore);
    int end = putCells(head);
    return end > head ? Arrays.copyOf(row, end) : null;
  }

  private byte @Nullable [] key(long millis) {
    id.clear();
    try {
      for (TextColumn value : ids) {
        if (value.length() > KeyLayout.MAX_KEY_BYTES) {
          return null;
        }
        reserve(value.length());
        value.copyTo(row, 0);
        id.add(row, 0, value.length());
      }
      return keys.key(millis, id);
    } catch (IllegalArgumentException unusable) {
      return null;
    }
  }

  /** They count towards the limit for a record too. */
  private boolean hasLongUnstored() {
    for (TextColumn value : unstored) {
      if (value.length() > safeLength) {
        return true;
      }
    }
    return false;
  }

  /** Returns where the cells end, or -1 if a value may be too long. */
  private int putCells(int start) {
    int at = start;
    for (int i = 0; i < values.length; i++) {
      TextColumn value = values[i];
      int length = value.length();
      if (length > safeLength) {
        return -1;
      }
      if (length > 0 || !(skipsEmpty || value.isNull())) {
        byte[] tag = tags[i];
        reserve(at + tag.length + RowBytes.LONGEST_NUMBER + length);
        row[at] = tag[0];
        // Most tags are one byte, which costs less to store than to copy.
        if (tag.length > 1) {
          System.arraycopy(tag, 0, row, at, tag.length);
        }
        at = RowBytes.putNumber(row, at + tag.length, length);
        value.copyTo(row, at);
        at += length;
      }
    }
    return at;
  }

  private void reserve(int end) {
    if (end + Long.BYTES > row.length) {
      row = Arrays.copyOf(row, 2 * (end + Long.BYTES));
    }
  }
}
