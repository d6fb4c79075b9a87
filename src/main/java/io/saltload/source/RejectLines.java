package io.saltload.source;

import java.io.IOException;
import java.io.OutputStream;

/** Rejected records, one a line. */
public final class RejectLines implements RejectFile {
  private final OutputStream out;

  public RejectLines(OutputStream out) {
    this.out = out;
  }

  @Override
  public void add(byte[] raw) throws IOException {
    out.write(raw);
    out.write('\n');
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
