package io.saltload.input.text;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/** A stream less its last lines. Blank lines at the very end do not count among them. */
final class WithoutFooter extends InputStream {
  private static final int HELD_BYTES = 256 << 10;

  private final InputStream in;
  private final int lines;
  private final byte[] buffer = new byte[2 * HELD_BYTES];
  private int start;
  private int filled;
  private boolean ended;

  WithoutFooter(InputStream in, int lines) {
    this.in = in;
    this.lines = lines;
  }

  static InputStream open(SourceOpener opener, SourceFile file, long offset) throws IOException {
    InputStream in = opener.open(file, offset);
    return opener.options.skipFooter == 0 ? in : new WithoutFooter(in, opener.options.skipFooter);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int room) throws IOException {
    if (!ended && filled - start <= HELD_BYTES) {
      fill();
    }
    int count = Math.min(room, filled - start - (ended ? 0 : HELD_BYTES));
    System.arraycopy(buffer, start, target, offset, count);
    start += count;
    return count == 0 && room > 0 ? -1 : count;
  }

  private void fill() throws IOException {
    boolean hasGivenAny = start > 0;
    System.arraycopy(buffer, start, buffer, 0, filled - start);
    filled -= start;
    start = 0;
    filled += IOUtils.read(in, buffer, filled, buffer.length - filled);
    ended = filled < buffer.length;
    if (ended) {
      filled = footerStart();
      if (filled == 0 && hasGivenAny) {
        throw new DamagedFileException(
            "the footer is over the limit of 256 KiB; check --skip-footer");
      }
    }
  }

  private int footerStart() {
    int at = filled;
    while (at > 0 && " \t\r\n\032".indexOf(buffer[at - 1]) >= 0) {
      at--;
    }
    for (int line = 0; line < lines && at > 0; line++) {
      if (line > 0) {
        at -= at > 1 && buffer[at - 1] == '\n' && buffer[at - 2] == '\r' ? 2 : 1;
      }
      while (at > 0 && buffer[at - 1] != '\n' && buffer[at - 1] != '\r') {
        at--;
      }
    }
    return at;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
