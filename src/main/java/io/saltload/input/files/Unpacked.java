package io.saltload.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.DamagedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A compressed or transcoded file. Tells a file system's failure, which a retry may cure, from
 * damage.
 */
public final class Unpacked extends ProxyInputStream {
  /** Wraps a stream in a decompressor. */
  public interface Unpacker {
    InputStream unpack(InputStream stored) throws IOException;
  }

  private final @Nullable Charset transcodeFrom;
  private boolean storeFailed;

  public Unpacked(InputStream stored, Unpacker unpacker, @Nullable Charset transcodeFrom)
      throws IOException {
    super(stored);
    this.transcodeFrom = transcodeFrom;
    try {
      in =
          unpacker.unpack(
              new ProxyInputStream(stored) {
                @Override
                protected void handleIOException(IOException e) throws IOException {
                  storeFailed = true;
                  throw e;
                }
              });
    } catch (IOException | RuntimeException e) {
      throw blame(e);
    }
    if (transcodeFrom != null) {
      in =
          ReaderInputStream.builder()
              .setReader(new InputStreamReader(in, transcodeFrom.newDecoder()))
              .setCharset(UTF_8)
              .get();
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      return in.read(bytes, offset, length);
    } catch (IOException | RuntimeException e) {
      throw blame(e);
    }
  }

  @Override
  public int read(byte[] bytes) throws IOException {
    return read(bytes, 0, bytes.length);
  }

  private IOException blame(Exception e) {
    if (storeFailed) {
      return new IOException(e.getMessage(), e);
    }
    if (e instanceof DamagedFileException) {
      return (DamagedFileException) e;
    }
    if (e instanceof CharacterCodingException) {
      return new DamagedFileException(
          "the text is not " + transcodeFrom + "; name the file's encoding with --encoding");
    }
    return new DamagedFileException(
        "the compressed file is truncated or damaged (" + e.getMessage() + "); fetch it again");
  }
}
