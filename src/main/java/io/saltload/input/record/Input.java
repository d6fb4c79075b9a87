package io.saltload.input.record;

import java.util.List;

/** Something that a load reads, as it was when listed: a file or a table. */
public interface Input {
  /** Returns what tells it from any other input. */
  String uri();

  /** Returns its name in a message. */
  String shownName();

  /** Returns what stands for it in a load's id. */
  String fingerprint();

  /** Returns the end of the offsets at which it is sliced: a file's bytes, or a table's regions. */
  long extent();

  /** Returns the {@code name=value} folders that it lies in, as spelled, the outermost first. */
  default List<String> folders() {
    return List.of();
  }
}
