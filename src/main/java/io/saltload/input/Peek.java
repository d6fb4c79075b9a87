package io.saltload.input;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Blame;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;

/** Reads part of a file in the driver, and names the line of any damage. */
public final class Peek {
  private static final int SAMPLED_BYTES = 4 << 20;

  /** Takes a record that could be read, and its line. */
  interface Visitor {
    void visit(Fields fields, long line);
  }

  private Peek() {}

  /** Visits the good ones among a slice's first records. Returns whether it has a record at all. */
  static boolean at(
      InputHeads heads, SourceOpener opener, InputSlice slice, int records, Visitor visitor)
      throws IOException {
    return read(
        heads.of(slice.input), opener, slice, records, slice.start + SAMPLED_BYTES, visitor);
  }

  /** Visits all of a reader's good records, and closes it. */
  static void atAll(SliceReader reader, Visitor visitor) throws IOException {
    try (reader) {
      while (reader.next()) {
        visit(reader, 1 + reader.linesBefore(), visitor);
      }
    }
  }

  /** Follows a file's records from its start to an offset. */
  public static void requireUndamaged(InputHeads heads, Input input, long end) throws IOException {
    InputHead head = heads.of(input);
    InputSlice slice = new InputSlice(0, input, 0, head.bytes, end, true);
    read(head, heads.opener, slice, Long.MAX_VALUE, Long.MAX_VALUE, (fields, line) -> {});
  }

  private static boolean read(
      InputHead head,
      SourceOpener opener,
      InputSlice slice,
      long records,
      long until,
      Visitor visitor)
      throws IOException {
    boolean found = false;
    long line = head.lines + 1;
    try (SliceReader reader = head.source.open(opener, slice)) {
      try {
        for (long i = 0; i < records && reader.offset() < until && reader.next(); i++) {
          found = true;
          visit(reader, line + reader.linesBefore(), visitor);
        }
        found |= reader.offset() >= until;
      } finally {
        line += reader.linesBefore();
      }
    } catch (DamagedFileException damage) {
      // Elsewhere the read may have begun inside quotes; the build will tell.
      if (slice.first) {
        new Blame().add(slice.input, damage.at(head.source.place(slice.input, line))).throwFirst();
      }
    }
    return found;
  }

  private static void visit(SliceReader reader, long line, Visitor visitor) {
    try {
      visitor.visit(reader.fields(), line);
    } catch (BadRecordException unreadable) {
      // The build reports it.
    }
  }
}
