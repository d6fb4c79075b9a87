package io.saltload.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** The rejected records of one input file, one a line. */
public final class RejectFile implements Closeable {
  /** Where such files go. */
  public interface Folder {
    /** Creates a file of this name, or of one like it if that is taken. */
    OutputStream create(String name) throws IOException;
  }

  private final OutputStream out;
  private final int footerLines;

  /**
   * Ends the file in lines for --skip-footer to pass over, as it would else take the last records.
   */
  public RejectFile(OutputStream out, int footerLines) {
    this.out = out;
    this.footerLines = footerLines;
  }

  /** Adds a record as {@link SliceReader#raw} gave it. */
  public void add(byte[] raw) throws IOException {
    out.write(raw);
    out.write('\n');
  }

  @Override
  public void close() throws IOException {
    try (out) {
      out.write("(footer)\n".repeat(footerLines).getBytes(UTF_8));
    }
  }
}
