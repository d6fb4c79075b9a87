package io.saltload.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds a file's folders to each of its records that has no field of that name. */
final class FolderReader implements SliceReader {
  private final SliceReader file;
  private final Map<String, Optional<String>> folders;
  private final List<byte @Nullable []> values = new ArrayList<>();
  private @Nullable List<String> ownNames;
  private List<String> allNames = List.of();

  private boolean added;

  FolderReader(SliceReader file, Map<String, Optional<String>> folders) {
    this.file = file;
    this.folders = folders;
  }

  @Override
  public boolean next() throws IOException {
    added = false;
    return file.next();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A parser hands out the same list while the names stay.
  public Fields fields() throws BadRecordException {
    Fields fields = file.fields();
    if (!added) {
      added = true;
      if (fields.names() != ownNames) {
        prepare(fields.names());
      }
      for (byte[] value : values) {
        if (value == null) {
          fields.addNull();
        } else {
          fields.add(value);
        }
      }
      fields.name(allNames);
    }
    return fields;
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

  @Override
  public byte[] raw() {
    return file.raw();
  }

  @Override
  public String hint() {
    return file.hint();
  }

  @Override
  public Optional<String> doubt() {
    return file.doubt();
  }

  @Override
  public long linesBefore() {
    return file.linesBefore();
  }

  @Override
  public int linesInRecord() {
    return file.linesInRecord();
  }

  @Override
  public long firstOffset() {
    return file.firstOffset();
  }

  @Override
  public long offset() {
    return file.offset();
  }

  @Override
  public InputSlice slice() {
    return file.slice();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
