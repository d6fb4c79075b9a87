package io.saltload.input;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the array in a JSON record whose items are more likely the records than it is. */
final class NestedRecords {
  private NestedRecords() {}

  /**
   * Returns the name of an array whose first item has the time, or a wanted column that the record
   * lacks.
   */
  static Optional<String> in(Fields fields, List<String> landmarks, List<String> wanted) {
    for (int i = 0; i < fields.count(); i++) {
      if (fields.length(i) > 0 && fields.bytes()[fields.starts()[i]] == '[') {
        List<String> names = namesOfFirstItem(fields.text(i));
        if (Names.findAll(names, landmarks) != null
            || wanted.stream()
                .anyMatch(
                    name -> Names.find(names, name) >= 0 && Names.find(fields.names(), name) < 0)) {
          return Optional.of(fields.names().get(i));
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> namesOfFirstItem(String array) {
    List<String> names = new ArrayList<>();
    try (JsonReader json = new JsonReader(new StringReader(array))) {
      json.beginArray();
      addNames(json, "", names);
    } catch (IOException | IllegalStateException noArrayOfObjects) {
      return List.of();
    }
    return names;
  }

  private static void addNames(JsonReader json, String prefix, List<String> names)
      throws IOException {
    for (json.beginObject(); json.hasNext(); ) {
      String name = prefix + json.nextName();
      if (json.peek() == JsonToken.BEGIN_OBJECT && name.length() < Limits.NAME_CHARS) {
        addNames(json, name + ".", names);
      } else {
        names.add(name);
        json.skipValue();
      }
    }
    json.endObject();
  }
}
