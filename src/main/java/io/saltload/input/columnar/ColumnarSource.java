package io.saltload.input.columnar;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Format;
import io.saltload.input.record.Input;
import io.saltload.input.record.Names;
import io.saltload.input.record.Shape;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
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
  private final Map<String, ValueType> types;

  private ColumnarSource(Format format, List<Shape> shapes) {
    this.format = format;
    flatNames = Shape.flatNamesOf(shapes);
    types = Shape.typesOf(shapes);
  }

  public static InputHead headOf(SourceOpener opener, SourceFile file, Format format)
      throws IOException {
    InputHead head;
    List<String> masked;
    try (Container container = open(format, opener.conf, file)) {
      ColumnarSource source = new ColumnarSource(format, container.shapes());
      masked = container.maskedColumns().stream().filter(opener.choice::needs).collect(toList());
      OptionalLong records = container.records();
      head =
          new InputHead(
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
        throw ((DamagedFileException) blamed).at(file.shownName());
      }
      throw blamed;
    }
    if (!masked.isEmpty()) {
      throw badOptions(
          "%s has the encrypted column(s) %s, which read as a mask without their key. Make the"
              + " key's provider known to Hadoop, or leave them out with --columns and --id",
          file.shownName(), Names.show(masked));
    }
    return head;
  }

  private static Container open(Format format, Configuration conf, SourceFile file)
      throws IOException {
    return format == Format.PARQUET
        ? new ParquetContainer(conf, file)
        : format == Format.ORC ? new OrcContainer(conf, file) : new AvroContainer(conf, file);
  }

  /**
   * The readers throw anything at a damaged file. Only what a file system threw may pass with a
   * retry.
   */
  private static IOException blame(Format format, Exception failure) {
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
  public boolean isSplittable(SourceOpener opener, Input input) {
    return true;
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) {
    return new ColumnarReader(
        opener,
        slice,
        () -> open(format, opener.conf, slice.file()),
        failure -> blame(format, failure));
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    OutputStream out = folder.create(((SourceFile) input).path().getName() + ".jsonl");
    // Options for the text files of the same load will apply to this one.
    for (int line = 0; line < opener.options.skipLines; line++) {
      out.write('\n');
    }
    return new RejectFile(out, opener.options.skipFooter);
  }

  @Override
  public String place(Input input, long record) {
    return input.shownName() + ", record " + record;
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
