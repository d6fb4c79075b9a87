package io.saltload.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Times from all through the input, at which regions can be cut. */
public final class TimeSample {
  /** Each may cost the decoding of a row group. */
  private static final int MOST_PLACES_IN_COLUMNAR_FILE = 40;

  private TimeSample() {}

  /**
   * Returns times from about this many places. A file that cannot be split shows only its first.
   */
  public static List<String> throughout(InputHeads heads, int places) throws IOException {
    List<String> found = new ArrayList<>();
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
            heads.opener.needing(heads.opener.options.timeColumns),
            inside
                ? new FileSlice(0, file, 0, offset, file.length, false)
                : FileSlice.whole(file, head),
            2,
            (fields, line) ->
                fields.joined(heads.opener.options.timeColumns).ifPresent(found::add));
      }
      offset -= file.length;
    }
    return found;
  }
}
