package io.saltload.build.rows;

import static java.util.Objects.requireNonNull;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.CellFormat;
import io.saltload.proof.receipt.Digests;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Puts one row together: shows a record's fields to the cell format, and takes its cells. Reusable.
 */
final class RowBuffer implements CellFormat.Values, CellFormat.Sink {
  /** What HBase counts in a cell beside its key, column and value: lengths, timestamp and type. */
  private static final int CELL_OVERHEAD = 24;

  /** Of the last row's key and cells. Without nulls, that is its term in a load's digest. */
  long hash;

  private final boolean skipsEmpty;
  private final int maxCellBytes;
  private @Nullable RowShape current;
  private Fields fields = new Fields(null);
  private byte[] row = new byte[256];
  private int[] storedFields = {};
  private long keyHash;
  private int used;
  private int roomInCell;
  private int oversized;
  private boolean hasCell;

  RowBuffer(RowRules rules) {
    skipsEmpty = rules.options.skipEmptyCells;
    maxCellBytes = rules.maxCellBytes;
  }

  byte[] encode(RowShape shape, Fields record, byte[] key, int slice, long linesBefore, long millis)
      throws BadRecordException {
    current = shape;
    storedFields = shape.storedFields;
    fields = record;
    oversized = -1;
    hasCell = false;
    hash = 0;
    keyHash = Digests.of(key, 0, key.length);
    roomInCell = maxCellBytes - key.length - CELL_OVERHEAD;
    int head = RowBytes.headLength(key.length);
    used = 0;
    reserve(head);
    RowBytes.putHead(row, key, slice, linesBefore, millis);
    used = head;
    try {
      shape.encoder.encode(this, this);
    } catch (IllegalArgumentException unfit) {
      throw new BadRecordException(
          BadRecordException.Reason.TYPE,
          unfit.getMessage() + "; mend it, or pass --null if it stands for no value");
    }
    if (oversized >= 0) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          "the value of "
              + Printable.quote(shape.encoder.cells().get(oversized).qualifier())
              + " is over HBase's limit of "
              + maxCellBytes
              + " bytes a cell; shorten it, or raise hbase.client.keyvalue.maxsize");
    }
    if (!hasCell) {
      throw new BadRecordException(
          BadRecordException.Reason.NO_CELL,
          "the record has no value to store; fill one in, or check --columns");
    }
    return Arrays.copyOf(row, used);
  }

  @Override
  public void accept(int cell, byte[] bytes, int offset, int length) {
    RowShape shape = requireNonNull(current);
    if (length + shape.columnBytes[cell] > roomInCell) {
      oversized = cell;
      return;
    }
    hasCell = true;
    putTag(shape.cellTags[cell], length);
    used = RowBytes.putValue(row, used, bytes, offset, length);
    hash += Digests.seededCell(keyHash, shape.seeds[cell], Digests.of(bytes, offset, length));
  }

  @Override
  public void clear(int cell) {
    RowShape shape = requireNonNull(current);
    putTag(shape.cellTags[cell], 0);
    used = RowBytes.putNoValue(row, used);
    hash += Digests.seededCell(keyHash, shape.seeds[cell], RowBytes.NO_VALUE);
  }

  private void putTag(byte[] tag, int valueLength) {
    reserve(tag.length + RowBytes.LONGEST_NUMBER + valueLength);
    // Most are a byte or two, which a call would be slow to copy.
    int at = 0;
    do {
      row[used++] = tag[at++];
    } while (at < tag.length);
  }

  private void reserve(int more) {
    if (used + more > row.length) {
      row = Arrays.copyOf(row, Math.max(used + more, row.length + row.length / 2));
    }
  }

  @Override
  public boolean has(int column) {
    int field = storedFields[column];
    return fields.length(field) > 0
        || !(skipsEmpty || fields.isNull(field) || fields.names().get(field).isEmpty());
  }

  @Override
  public boolean isNull(int column) {
    int field = storedFields[column];
    return fields.isNull(field) && !fields.names().get(field).isEmpty();
  }

  @Override
  public byte[] bytes() {
    return fields.bytes();
  }

  @Override
  public int start(int column) {
    return fields.starts()[storedFields[column]];
  }

  @Override
  public int end(int column) {
    return fields.ends()[storedFields[column]];
  }
}
