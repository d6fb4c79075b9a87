package io.saltload.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds a file's folders to each of its records that has no field of that name. */
final class FolderColumns {
  private final Map<String, Optional<String>> folders;
  private final List<byte @Nullable []> values = new ArrayList<>();
  private @Nullable List<String> ownNames;
  private List<String> allNames = new ArrayList<>();

  FolderColumns(Map<String, Optional<String>> folders) {
    this.folders = folders;
  }

  /** Leaves a record as it is if it has them already. */
  @SuppressWarnings("ReferenceEquality") // A parser hands out the same list while the names stay.
  void addTo(Fields fields) {
    if (folders.isEmpty() || fields.names() == allNames) {
      return;
    }
    if (fields.names() != ownNames) {
      prepare(fields.names());
    }
    for (byte[] value : values) {
      fields.add(value);
    }
    fields.name(allNames);
  }

  private void prepare(List<String> names) {
    ownNames = names;
    allNames = new ArrayList<>(names);
    values.clear();
    folders.forEach(
        (name, value) -> {
          if (Names.find(names, name) < 0) {
            allNames.add(name);
            values.add(value.map(text -> text.getBytes(UTF_8)).orElse(null));
          }
        });
  }
}
