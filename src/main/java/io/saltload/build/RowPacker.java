package io.saltload.build;

import io.saltload.input.Fields;
import io.saltload.input.Reject;
import io.saltload.input.TimeReader;
import io.saltload.key.ByteText;
import io.saltload.key.RowId;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a record into a packed row under its salted key. */
final class RowPacker {
  /** Bounds the names in remembered shapes, as every JSON record may have names of its own. */
  private static final int REMEMBERED_NAME_CHARS = 1 << 20;

  /** What HBase counts in a cell beside its key, column and value: lengths, timestamp and type. */
  private static final int CELL_OVERHEAD = 24;

  private final RowRules rules;
  private final TimeReader times;
  private final RowId id = new RowId();
  private final Map<List<String>, RowShape> shapes = new HashMap<>();
  private long rememberedChars;
  private @Nullable List<String> lastNames;
  private @Nullable RowShape lastShape;

  RowPacker(RowRules rules) {
    this.rules = rules;
    times = rules.timeReader();
  }

  long timeOf(Fields fields) throws Reject {
    return times.read(fields.joined(shapeOf(fields.names()).timeFields));
  }

  byte[] pack(Fields fields, long millis, int piece, long linesBefore) throws Reject {
    RowShape shape = shapeOf(fields.names());
    for (int field : shape.unnamedFields) {
      if (fields.length(field) > 0) {
        throw new Reject(
            Reject.Reason.NAMES,
            "column "
                + (field + 1)
                + " holds "
                + ByteText.quote(fields.text(field))
                + " but has no name; name it in the header, or pick the others with --columns");
      }
    }
    byte[] key = key(shape, fields, millis);
    byte[] row = new byte[PackedRow.headLength(key.length) + cellBytes(shape, fields, key.length)];
    int at =
        ByteBuffer.wrap(row)
            .putShort((short) key.length)
            .put(key)
            .putInt(piece)
            .putLong(linesBefore)
            .position();
    for (int cell = 0; cell < shape.cellFields.length; cell++) {
      int field = shape.cellFields[cell];
      if (isStored(fields, field)) {
        byte[] tag = shape.cellTags[cell];
        System.arraycopy(tag, 0, row, at, tag.length);
        at =
            PackedRow.putText(
                row, at + tag.length, fields.bytes(), fields.starts()[field], fields.length(field));
      }
    }
    return row;
  }

  boolean timeWasAmbiguous() {
    return times.wasAmbiguous();
  }

  private byte[] key(RowShape shape, Fields fields, long millis) throws Reject {
    id.clear();
    int field = 0;
    try {
      if (shape.contentId != null) {
        shape.contentId.addTo(id, fields.bytes(), fields.starts(), fields.ends());
      }
      for (int idField : shape.idFields) {
        field = idField;
        id.add(fields.bytes(), fields.starts()[field], fields.ends()[field]);
      }
      return rules.keys.key(millis, id);
    } catch (IllegalArgumentException e) {
      throw new Reject(
          Reject.Reason.ID,
          "cannot use "
              + ByteText.quote(fields.text(field))
              + " in the id column "
              + ByteText.quote(shape.names.get(field))
              + ": "
              + e.getMessage()
              + "; mend it");
    }
  }

  private int cellBytes(RowShape shape, Fields fields, int keyLength) throws Reject {
    int bytes = 0;
    for (int cell = 0; cell < shape.cellFields.length; cell++) {
      int field = shape.cellFields[cell];
      if (isStored(fields, field)) {
        if (fields.length(field) + keyLength + shape.columnBytes[cell] + CELL_OVERHEAD
            > rules.maxCellBytes) {
          throw new Reject(
              Reject.Reason.LIMIT,
              "the value of "
                  + ByteText.quote(shape.names.get(field))
                  + " is over HBase's limit of "
                  + rules.maxCellBytes
                  + " bytes a cell; shorten it, or raise hbase.client.keyvalue.maxsize");
        }
        bytes += shape.cellTags[cell].length + PackedRow.textLength(fields.length(field));
      }
    }
    if (bytes == 0) {
      throw new Reject(
          Reject.Reason.NO_CELL,
          "the record has no value to store; fill one in, or check --columns");
    }
    return bytes;
  }

  private boolean isStored(Fields fields, int field) {
    return fields.length(field) > 0 || !(fields.isNull(field) || rules.options.skipEmptyCells);
  }

  @SuppressWarnings(
      "ReferenceEquality") // A parser hands out the same list while the names stay the same.
  private RowShape shapeOf(List<String> names) throws Reject {
    if (names == lastNames && lastShape != null) {
      return lastShape;
    }
    RowShape shape = shapes.get(names);
    if (shape == null) {
      shape = new RowShape(rules, names);
      rememberedChars += names.stream().mapToLong(name -> name.length() + 16L).sum();
      if (rememberedChars > REMEMBERED_NAME_CHARS) {
        shapes.clear();
        rememberedChars = 0;
      }
      shapes.put(names, shape);
    }
    lastNames = names;
    lastShape = shape;
    return shape;
  }
}
