package io.saltload.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Rejected records, one a line. */
public final class RejectLines implements RejectFile {
  private final OutputStream out;
  private final int footerLines;

  /**
   * Ends the file in lines for --skip-footer to pass over, as it would else take the last records.
   */
  public RejectLines(OutputStream out, int footerLines) {
    this.out = out;
    this.footerLines = footerLines;
  }

  @Override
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
