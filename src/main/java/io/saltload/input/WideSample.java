package io.saltload.input;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Records from all through the input, at which regions can be cut. */
public final class WideSample {
  /** Each may cost the decoding of a row group. */
  private static final int MOST_PLACES_IN_COLUMNAR_FILE = 40;

  private WideSample() {}

  /**
   * Visits records, with at least these columns, at about this many places. A file that cannot be
   * split shows only its first.
   */
  public static void throughout(
      InputHeads heads, int places, List<String> columns, Consumer<Fields> visitor)
      throws IOException {
    long step = Math.max(1, heads.files().stream().mapToLong(file -> file.length).sum() / places);
    long offset = 0;
    for (SourceFile file : heads.files()) {
      FileHead head = heads.of(file);
      long stride =
          head.source.types().isPresent()
              ? Math.max(step, file.length / MOST_PLACES_IN_COLUMNAR_FILE)
              : step;
      for (; offset < file.length; offset += stride) {
        boolean inside = heads.isSplittable(file) && offset > head.bytes;
        Peek.at(
            heads,
            heads.opener.needing(columns),
            inside
                ? new FileSlice(0, file, 0, offset, file.length, false)
                : FileSlice.whole(file, head),
            2,
            (fields, line) -> visitor.accept(fields));
      }
      offset -= file.length;
    }
  }
}
