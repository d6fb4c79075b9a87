package io.saltload.input.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.saltload.input.files.Folders;
import io.saltload.input.files.Packing;
import io.saltload.input.files.SourceFile;
import io.saltload.input.files.Unpacked;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Input;
import io.saltload.input.record.InputOptions;
import io.saltload.job.FrameRows;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.WriterOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Opens input files as bytes in which line breaks, quotes and delimiters can be found. */
public final class SourceOpener {
  private static final String ASCII =
      IntStream.range(0, 0x80).mapToObj(Character::toString).collect(joining());

  private static final int GUESSED_COMPRESSION_RATIO = 8;

  public final Configuration conf;
  public final InputOptions options;
  public final ColumnChoice choice;

  /** In a task that reads a DataFrame: its rows. */
  public final @Nullable FrameRows frameRows;

  private final CompressionCodecFactory codecs;
  private final Charset encoding;
  private final boolean transcoded;

  public SourceOpener(Configuration conf, InputOptions options, ColumnChoice choice) {
    this(conf, options, choice, null);
  }

  public SourceOpener(
      Configuration conf,
      InputOptions options,
      ColumnChoice choice,
      @Nullable FrameRows frameRows) {
    this.frameRows = frameRows;
    this.choice = choice;
    this.conf = conf;
    this.options = options;
    codecs = new CompressionCodecFactory(conf);
    encoding = Charset.forName(options.encoding);
    boolean asciiSuperset =
        encoding.newEncoder().maxBytesPerChar() == 1
            && Arrays.equals(ASCII.getBytes(encoding), ASCII.getBytes(US_ASCII));
    transcoded = !encoding.equals(UTF_8) && !asciiSuperset;
  }

  /** Returns the encoding of the bytes that {@link #open} gives: UTF-8 for the likes of UTF-16. */
  public Charset streamCharset() {
    return transcoded ? UTF_8 : encoding;
  }

  /** Wraps a stream so that bytes from {@link #open} are written in the source's own encoding. */
  public OutputStream inSourceEncoding(OutputStream out) throws IOException {
    return !transcoded
        ? out
        : WriterOutputStream.builder()
            .setWriter(new OutputStreamWriter(out, encoding))
            .setCharset(UTF_8)
            .get();
  }

  public boolean isCompressed(SourceFile file) {
    return Packing.of(file.path().getName()).isPresent() || codecs.getCodec(file.path()) != null;
  }

  /** Returns about how much text a file holds. */
  public long textBytesOf(SourceFile file) {
    return file.length * (isCompressed(file) ? GUESSED_COMPRESSION_RATIO : 1);
  }

  /** Returns whether offsets in the opened stream are offsets in the file. */
  public boolean isSplittable(SourceFile file) {
    return !transcoded && !isCompressed(file);
  }

  /** Returns the file's name without its compression suffix. */
  public String plainName(SourceFile file) {
    String name = file.path().getName();
    return isCompressed(file) ? FilenameUtils.removeExtension(name) : name;
  }

  /** Returns an opener that may leave out all columns but these. */
  public SourceOpener needing(List<String> columns) {
    return new SourceOpener(conf, options, choice.needing(columns));
  }

  /** Returns the values of those folders on an input's path that are columns. */
  public Map<String, Optional<String>> foldersOf(Input input) {
    Map<String, Optional<String>> folders = Folders.of(input);
    folders.keySet().removeIf(name -> !choice.takesFolder(name));
    return folders;
  }

  /**
   * Opens a file at an offset. What the codec or the decoder refuses is thrown as {@link
   * DamagedFileException}.
   */
  public InputStream open(SourceFile file, long offset) throws IOException {
    FSDataInputStream stored = file.path().getFileSystem(conf).open(file.path());
    try {
      if (isSplittable(file)) {
        stored.seek(offset);
        return stored;
      }
      InputStream unpacked =
          new Unpacked(stored, in -> unpack(file, in), transcoded ? encoding : null);
      // The default buffer is shared between threads, which would spoil a codec's checksum.
      IOUtils.skipFully(unpacked, offset, IOUtils::byteArray);
      return unpacked;
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  private InputStream unpack(SourceFile file, InputStream stored) throws IOException {
    Optional<Packing> packing = Packing.of(file.path().getName());
    CompressionCodec codec = codecs.getCodec(file.path());
    return packing.isPresent()
        ? packing.get().unpack(stored, conf)
        : codec == null ? stored : codec.createInputStream(stored);
  }
}
