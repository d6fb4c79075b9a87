package io.saltload.input.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import io.saltload.internal.JsonBytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Fills {@link Fields} from a record that names its own values, within the limits. Reusable. */
public final class NamedValues {
  private final Fields fields;
  private final List<String> names = new ArrayList<>();
  private List<String> previousNames = List.of();

  private boolean renamed;
  private int count;

  public NamedValues(@Nullable String nullText) {
    fields = new Fields(nullText);
  }

  public void clear() {
    fields.clear();

    count = 0;
  }

  public void add(String name, byte @Nullable [] value) {
    addName(name);
    fields.add(value);
  }

  public void add(String name, byte[] values, int offset, int length) {
    addName(name);
    fields.add(values, offset, length);
  }

  private void addName(String name) {
    // Most records repeat the names of the one before, and leave the list as it is.
    if (count == names.size() || !names.get(count).equals(name)) {
      dropOldNames();
      names.add(name);
      renamed = true;
    }
    count++;
  }

  private void dropOldNames() {
    if (count < names.size()) {
      names.subList(count, names.size()).clear();
      renamed = true;
    }
  }

  public Fields fields() throws BadRecordException {

    dropOldNames();
    if (renamed) {
      if (names.size() > Limits.COLUMNS
          || names.stream().anyMatch(name -> name.length() > Limits.NAME_CHARS)) {
        throw new BadRecordException(
            BadRecordException.Reason.LIMIT,
            "the record is over the limit of 10,000 columns, or of 4,096 characters in a name; pick"
                + " some with --columns");
      }
      previousNames = List.copyOf(names);
      renamed = false;
    }
    if (!names.isEmpty() && fields.ends()[names.size() - 1] > Limits.RECORD_BYTES) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          "the record is over the limit of 8 MiB; shorten it, or pick some columns with --columns");
    }
    fields.name(previousNames);
    return fields;
  }

  /** Returns a JSON object that loads as the same record. */
  public byte[] asJson() {

    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int i = 0; i < count; i++) {
      if (!fields.isNull(i)) {
        json.add(
            new JsonPrimitive(names.get(i))
                + ":"
                + JsonBytes.of(
                    Arrays.copyOfRange(fields.bytes(), fields.starts()[i], fields.ends()[i])));
      } else if (names.get(i).startsWith(OwnColumns.CELL)) {
        // Says that the row has no such cell.
        json.add(new JsonPrimitive(names.get(i)) + ":null");
      }
    }
    return json.toString().getBytes(UTF_8);
  }
}
