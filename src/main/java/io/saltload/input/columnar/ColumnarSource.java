package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.DamagedFileException;
import io.saltload.input.FileHead;
import io.saltload.input.FileSlice;
import io.saltload.input.Format;
import io.saltload.input.RecordSource;
import io.saltload.input.RejectFile;
import io.saltload.input.RejectLines;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceFile;
import io.saltload.input.SourceOpener;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.ValueType;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.text.WordUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.jspecify.annotations.Nullable;

/** Parquet, ORC or Avro files with one schema. */
public final class ColumnarSource implements RecordSource {
  private static final int GUESSED_BYTES_PER_VALUE = 10;
  private static final int GUESSED_COMPRESSION_RATIO = 4;

  private final Format format;
  private final @Nullable List<String> flatNames;
  private final Map<String, ValueType> types = new TreeMap<>();

  private ColumnarSource(Format format, List<Shape> shapes) {
    this.format = format;
    flatNames =
        shapes.stream().allMatch(shape -> shape.type != null)
            ? shapes.stream().map(shape -> shape.name).collect(toList())
            : null;
    shapes.forEach(shape -> shape.addTypes("", types));
  }

  public static FileHead headOf(SourceOpener opener, SourceFile file, Format format)
      throws IOException {
    try (Container container = open(format, opener.conf, file)) {
      ColumnarSource source = new ColumnarSource(format, container.shapes());
      OptionalLong records = container.records();
      return new FileHead(
          source,
          0,
          0,
          0,
          records.isEmpty()
              ? file.length * GUESSED_COMPRESSION_RATIO
              : Math.max(
                  file.length,
                  records.getAsLong() * source.types.size() * GUESSED_BYTES_PER_VALUE));
    } catch (IOException | RuntimeException e) {
      IOException blamed = blame(format, e);
      if (blamed instanceof DamagedFileException) {
        throw ((DamagedFileException) blamed).at(file.shownPath());
      }
      throw blamed;
    }
  }

  static Container open(Format format, Configuration conf, SourceFile file) throws IOException {
    return format == Format.PARQUET
        ? new ParquetContainer(conf, file)
        : format == Format.ORC ? new OrcContainer(conf, file) : new AvroContainer(conf, file);
  }

  /**
   * The readers throw anything at a damaged file. Only what a file system threw may pass with a
   * retry.
   */
  static IOException blame(Format format, Exception failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    boolean inStore =
        cause instanceof IOException
            && !(cause instanceof EOFException)
            && !(cause instanceof ChecksumException)
            && Arrays.stream(cause.getStackTrace())
                .anyMatch(
                    frame ->
                        frame.getClassName().matches("org\\.apache\\.hadoop\\.(fs|hdfs|ipc)\\..*"));
    if (inStore) {
      return new IOException(cause.getMessage(), failure);
    }
    String why = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    return new DamagedFileException(
        "the file is truncated or damaged, or is not "
            + WordUtils.capitalizeFully(format.name()).replace("Orc", "ORC")
            + " ("
            + Printable.tame(org.apache.commons.lang3.StringUtils.abbreviate(why, 200))
            + "); fetch or write it again");
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.ofNullable(flatNames);
  }

  @Override
  public Optional<Map<String, ValueType>> types() {
    return Optional.of(types);
  }

  @Override
  public boolean isSplittable(SourceOpener opener, SourceFile file) {
    return true;
  }

  @Override
  public SliceReader open(SourceOpener opener, FileSlice slice) {
    return new ColumnarReader(format, opener, slice);
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, SourceFile file, FileHead head, RejectFile.Folder folder)
      throws IOException {
    OutputStream out = folder.create(file.path().getName() + ".jsonl");
    // Options for the text files of the same load will apply to this one.
    for (int line = 0; line < opener.options.skipLines; line++) {
      out.write('\n');
    }
    return new RejectLines(out, opener.options.skipFooter);
  }

  @Override
  public String place(SourceFile file, long record) {
    return file.shownPath() + ", record " + record;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnarSource
        && format == ((ColumnarSource) other).format
        && Objects.equals(flatNames, ((ColumnarSource) other).flatNames)
        && types.equals(((ColumnarSource) other).types);
  }

  @Override
  public int hashCode() {
    return Objects.hash(format, flatNames, types);
  }
}
