package io.saltload.input.text;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/**
 * Lines as HBase's ImportTsv reads them: bytes, cut at one separator, with no quote, escape or
 * encoding.
 */
public final class ImportTsvSource implements TextSource {
  private final List<String> names;

  private ImportTsvSource(List<String> names) {
    this.names = names;
  }

  public static Optional<InputHead> headOf(SourceOpener opener, SourceFile file) {
    return Optional.of(
            new InputHead(
                new ImportTsvSource(opener.options.fieldNames), 0, 0, 0, opener.textBytesOf(file)))
        .filter(head -> file.length > 0);
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(names);
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return new Lines(names, opener, slice);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImportTsvSource && names.equals(((ImportTsvSource) other).names);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }

  private static final class Lines extends SliceReader {
    private static final byte[] BYTE_ORDER_MARK = ByteOrderMark.UTF_8.getBytes();

    /** By the number of a line's fields, which may be fewer than the names. */
    private final List<List<String>> names;

    private final byte separator;
    private final LineReader in;
    private final Text line = new Text();
    private final Fields fields = new Fields(null);
    private final int[] bounds;
    private final long firstOffset;
    private long offset;
    private long nextOffset;
    private long linesBefore = -1;
    private int start;

    Lines(List<String> all, SourceOpener opener, InputSlice slice) throws IOException {
      super(opener, slice);
      names =
          IntStream.rangeClosed(0, all.size())
              .mapToObj(count -> all.subList(0, count))
              .collect(toList());
      separator = (byte) requireNonNull(opener.options.delimiter).charValue();
      bounds = new int[2 * all.size()];
      nextOffset = slice.first ? slice.start : slice.start - 1;
      in = new LineReader(opener.open(slice.file(), nextOffset));
      try {
        // The line that crosses into a slice is the last one's.
        nextOffset += slice.first ? 0 : in.readLine(line, 0, Integer.MAX_VALUE);
      } catch (IOException e) {
        in.close();
        throw e;
      }
      firstOffset = nextOffset;
      offset = nextOffset;
    }

    /** Passes over empty lines, which give no cell either way. */
    @Override
    public boolean next() throws IOException {
      do {
        linesBefore++;
        offset = nextOffset;
        nextOffset +=
            offset < slice().end
                ? in.readLine(line, Limits.RECORD_BYTES + 1, 2 * Limits.RECORD_BYTES)
                : 0;
        if (nextOffset == offset) {
          return false;
        }
        if (line.getLength() > Limits.RECORD_BYTES) {
          throw new DamagedFileException("the line is over the limit of 8 MiB; shorten it");
        }
        start =
            offset == 0 && Bytes.startsWith(line.copyBytes(), BYTE_ORDER_MARK)
                ? BYTE_ORDER_MARK.length
                : 0;
      } while (line.getLength() == start);
      return true;
    }

    @Override
    protected Fields ownFields() throws BadRecordException {
      byte[] bytes = line.getBytes();
      int end = line.getLength();
      int count = 1;
      bounds[0] = start;
      for (int at = start; at < end; at++) {
        if (bytes[at] == separator) {
          if (2 * count == bounds.length) {
            throw new BadRecordException(
                BadRecordException.Reason.FIELD_COUNT,
                "the line has more than the "
                    + count
                    + " fields of importtsv.columns; mend it, or name them all");
          }
          bounds[2 * count - 1] = at;
          bounds[2 * count++] = at + 1;
        }
      }
      if (count == 1) {
        throw new BadRecordException(
            BadRecordException.Reason.FIELD_COUNT,
            "the line has no separator; mend it, or check importtsv.separator");
      }
      bounds[2 * count - 1] = end;
      fields.cut(bytes, start, end - start, bounds, count);
      fields.name(names.get(count));
      return fields;
    }

    @Override
    public byte[] raw() {
      return Arrays.copyOfRange(line.getBytes(), start, line.getLength());
    }

    @Override
    public long linesBefore() {
      return Math.max(0, linesBefore);
    }

    @Override
    public long firstOffset() {
      return firstOffset;
    }

    @Override
    public long offset() {
      return offset;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
