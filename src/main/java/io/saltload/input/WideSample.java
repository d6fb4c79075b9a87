package io.saltload.input;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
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
    long step = Math.max(1, heads.inputs().stream().mapToLong(Input::extent).sum() / places);
    long offset = 0;
    for (Input input : heads.inputs()) {
      InputHead head = heads.of(input);
      Optional<SliceReader> picked =
          head.source.sample(
              heads.opener.needing(columns), InputSlice.whole(input, head), 2 * places);
      if (picked.isPresent()) {
        Peek.atAll(picked.get(), (fields, line) -> visitor.accept(fields));
        continue;
      }
      long stride =
          head.source.types().isPresent()
              ? Math.max(step, input.extent() / MOST_PLACES_IN_COLUMNAR_FILE)
              : step;
      for (; offset < input.extent(); offset += stride) {
        boolean inside = heads.isSplittable(input) && offset > head.bytes;
        Peek.at(
            heads,
            heads.opener.needing(columns),
            inside
                ? new InputSlice(0, input, 0, offset, input.extent(), false)
                : InputSlice.whole(input, head),
            2,
            (fields, line) -> visitor.accept(fields));
      }
      offset -= input.extent();
    }
  }
}
