package io.saltload.build.rows;

import static java.util.stream.Collectors.joining;

import io.saltload.input.InputSample;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import io.saltload.input.time.RepeatedHours;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.key.RowId;
import io.saltload.internal.key.TimeWindow;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Turns a record into a row under its salted key. */
public final class RowEncoder {
  /** Bounds the names in remembered shapes, as every JSON record may have names of its own. */
  private static final int REMEMBERED_NAME_CHARS = 1 << 20;

  private final RowRules rules;
  private final TimeReader times;
  private final RowBuffer buffer;
  private final @Nullable KeyTemplate template;
  private final RowId id = new RowId();
  private final IdFields series = new IdFields();
  private final Map<List<String>, RowShape> shapes = new HashMap<>();
  private final Set<String> columns = new HashSet<>();
  private int takings;
  private long rememberedChars;
  private @Nullable List<String> lastNames;
  private @Nullable RowShape lastShape;

  public RowEncoder(RowRules rules) {
    this.rules = rules;
    times = rules.timeReader();
    buffer = new RowBuffer(rules);
    template = rules.keys.template().orElse(null);
  }

  public long timeOf(Fields fields) throws BadRecordException {
    int[] timeFields = shapeOf(fields.names()).timeFields;
    if (timeFields.length == 0) {
      return 0;
    }
    if (fields.isOpen(timeFields[timeFields.length - 1])) {
      requireUncut(fields.joined(timeFields));
    }
    return times.read(fields, timeFields);
  }

  /** Reads the time of the next record of a slice. */
  public long timeOf(Fields fields, RepeatedHours hours) throws BadRecordException {
    long millis = timeOf(fields);
    series.fields = fields;
    series.idFields = shapeOf(fields.names()).idFields;
    return hours.place(millis, times, series);
  }

  private void requireUncut(String time) throws BadRecordException {
    if (!time.isEmpty()
        && time.length() < rules.timeShape.length()
        && rules.timeShape.startsWith(InputSample.shapeOf(time))) {
      throw new BadRecordException(
          BadRecordException.Reason.TIME,
          "the file ends in the time "
              + Printable.quote(time)
              + ", which is shorter than the others; mend it if it was cut, or else end its line");
    }
  }

  /** Returns why the record that was just encoded may not have the id that was meant. */
  public @Nullable String doubtOfId(Fields fields, boolean mayBePadded) throws BadRecordException {
    RowShape shape = shapeOf(fields.names());
    return shape.hasExactIds ? null : rules.idSlips.doubt(fields, shape.idFields, mayBePadded);
  }

  /**
   * Returns a sampled record's key, unless it lies outside a window, or is bad, which the build
   * reports.
   */
  public Optional<byte[]> keyIn(TimeWindow window, Fields fields) {
    try {
      long millis = timeOf(fields);
      return window.contains(millis)
          ? Optional.of(key(shapeOf(fields.names()), fields, millis))
          : Optional.empty();
    } catch (BadRecordException unreadable) {
      return Optional.empty();
    }
  }

  public byte[] encode(Fields fields, long millis, int slice, long linesBefore)
      throws BadRecordException {
    RowShape shape = shapeOf(fields.names());
    for (int field : shape.unnamedFields) {
      if (fields.length(field) > 0) {
        throw new BadRecordException(
            BadRecordException.Reason.NAMES,
            "column "
                + (field + 1)
                + " holds "
                + Printable.quote(fields.text(field))
                + " but has no name; name it in the header, or pick the others with --columns");
      }
    }
    if (shape.misfit != null) {
      throw new BadRecordException(BadRecordException.Reason.NAMES, shape.misfit);
    }
    byte[] key = key(shape, fields, millis);
    if (!rules.onlyIds.hasIdOf(rules.keys.format(), key)) {
      throw new BadRecordException(
          BadRecordException.Reason.ID,
          "the id "
              + Printable.quote(id.toString())
              + " is not among those of "
              + (rules.options.where.isEmpty() ? "--id-value" : "--where")
              + "; add it there, or take the record out");
    }
    byte[] row = buffer.encode(shape, fields, key, slice, linesBefore, millis);
    if (shape.notedBefore != takings && columns.size() < Limits.COLUMNS) {
      shape.notedBefore = takings;
      shape.stored.forEach(column -> columns.add(column.toString()));
    }
    return row;
  }

  /**
   * Returns the columns of the records since the last call, up to about the limit for one record.
   */
  public Set<String> takeColumns() {
    Set<String> taken = Set.copyOf(columns);
    columns.clear();
    takings++;
    return taken;
  }

  /** Returns the hash of the last row's key and cells, which is the same in every build. */
  public long hash() {
    return buffer.hash;
  }

  /** Returns the reader, which knows more of the last time. */
  public TimeReader times() {
    return times;
  }

  private byte[] key(KeyTemplate of, RowShape shape, Fields fields, long millis)
      throws BadRecordException {
    byte[][] values = new byte[shape.idFields.length][];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.copy(shape.idFields[i]);
    }
    try {
      return of.key(Instant.ofEpochMilli(millis).plusNanos(times.nanosPastMillis()), values);
    } catch (IllegalArgumentException e) {
      throw new BadRecordException(
          BadRecordException.Reason.ID, "cannot make its key: " + e.getMessage() + "; mend it");
    }
  }

  private byte[] key(RowShape shape, Fields fields, long millis) throws BadRecordException {
    if (!shape.hasExactIds) {
      rules.idSlips.mend(fields, shape.idFields);
    }
    if (template != null) {
      return key(template, shape, fields, millis);
    }
    id.clear();
    int field = 0;
    try {
      if (shape.earlierHash >= 0 && fields.length(shape.earlierHash) > 0) {
        field = shape.earlierHash;
        id.add(fields.bytes(), fields.starts()[field], fields.ends()[field]);
      } else if (shape.contentId != null) {
        shape.contentId.addTo(id, fields.bytes(), fields.starts(), fields.ends());
      }
      for (int idField : shape.idFields) {
        field = idField;
        id.add(fields.bytes(), fields.starts()[field], fields.ends()[field]);
      }
      return rules.keys.key(millis, id);
    } catch (IllegalArgumentException e) {
      throw new BadRecordException(
          BadRecordException.Reason.ID,
          "cannot use "
              + Printable.quote(fields.text(field))
              + " in the id column "
              + Printable.quote(shape.names.get(field))
              + ": "
              + e.getMessage()
              + "; mend it");
    }
  }

  @SuppressWarnings(
      "ReferenceEquality") // A parser hands out the same list while the names stay the same.
  private RowShape shapeOf(List<String> names) throws BadRecordException {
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

  private static final class IdFields implements RepeatedHours.Id {
    Fields fields = new Fields(null);
    int[] idFields = {};

    @Override
    public int hash() {
      int hash = 0;
      for (int field : idFields) {
        hash =
            31 * hash
                + Bytes.hashCode(fields.bytes(), fields.starts()[field], fields.length(field));
      }
      return hash;
    }

    @Override
    public String text() {
      return Arrays.stream(idFields).mapToObj(fields::text).collect(joining("\n"));
    }
  }
}
