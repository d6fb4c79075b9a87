package io.saltload.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.BlockDecompressorStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Opens input files as bytes in which line breaks, quotes and delimiters can be found. */
public final class SourceOpener {
  private static final String STRUCTURE = "\r\n\",;|\t{";

  public final Configuration conf;
  public final InputOptions options;
  private final CompressionCodecFactory codecs;
  private final Charset encoding;
  private final boolean transcoded;

  public SourceOpener(Configuration conf, InputOptions options) {
    this.conf = conf;
    this.options = options;
    codecs = new CompressionCodecFactory(conf);
    encoding = Charset.forName(options.encoding);
    boolean asciiSuperset =
        encoding.newEncoder().maxBytesPerChar() == 1
            && Arrays.equals(STRUCTURE.getBytes(encoding), STRUCTURE.getBytes(US_ASCII));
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
        : org.apache.commons.io.output.WriterOutputStream.builder()
            .setWriter(new OutputStreamWriter(out, encoding))
            .setCharset(UTF_8)
            .get();
  }

  public boolean isCompressed(SourceFile file) {
    return codecs.getCodec(file.path()) != null;
  }

  /** Returns whether offsets in the opened stream are offsets in the file. */
  public boolean isSplittable(SourceFile file) {
    return !transcoded && !isCompressed(file);
  }

  /** Returns the file's name without its compression suffix. */
  public String plainName(SourceFile file) {
    CompressionCodec codec = codecs.getCodec(file.path());
    String name = file.path().getName();
    return codec == null
        ? name
        : CompressionCodecFactory.removeSuffix(name, codec.getDefaultExtension());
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
      InputStream unpacked = new Unpacked(stored, codecs.getCodec(file.path()));
      IOUtils.skipFully(unpacked, offset);
      return unpacked;
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /** Tells a file system's failure, which a retry may cure, from a damaged file's. */
  private final class Unpacked extends ProxyInputStream {
    private boolean storeFailed;
    private boolean readsBlocks;

    Unpacked(InputStream stored, @Nullable CompressionCodec codec) throws IOException {
      super(stored);
      in =
          new ProxyInputStream(stored) {
            @Override
            protected void handleIOException(IOException e) throws IOException {
              storeFailed = true;
              throw e;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
              int count = super.read(bytes, offset, length);
              // Hadoop's snappy and lz4 read only a block's body in bulk, and take its early end
              // for the file's.
              if (count < 0 && readsBlocks) {
                throw new IOException("it ends inside a block");
              }
              return count;
            }
          };
      try {
        if (codec instanceof BZip2Codec) {
          // Hadoop's own decoder passes over a damaged block's marker, and stops quietly at a cut.
          in =
              new org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream(
                  new BufferedInputStream(in), true);
        } else if (codec != null) {
          in = codec.createInputStream(in);
          readsBlocks = in instanceof BlockDecompressorStream;
        }
      } catch (IOException e) {
        throw blame(e);
      }
      if (transcoded) {
        in =
            ReaderInputStream.builder()
                .setReader(new InputStreamReader(in, encoding.newDecoder()))
                .setCharset(UTF_8)
                .get();
      }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        return in.read(bytes, offset, length);
      } catch (IOException e) {
        throw blame(e);
      }
    }

    private IOException blame(IOException e) {
      if (storeFailed) {
        return new IOException(e.getMessage(), e);
      }
      if (e instanceof CharacterCodingException) {
        return new DamagedFileException(
            "the text is not " + encoding + "; name the file's encoding with --encoding");
      }
      return new DamagedFileException(
          "the compressed file is truncated or damaged (" + e.getMessage() + "); fetch it again");
    }
  }
}
