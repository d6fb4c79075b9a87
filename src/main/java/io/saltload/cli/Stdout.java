package io.saltload.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * Standard output that reports failure. System.out would let a scan run on into a closed pipe or a
 * full disk.
 */
final class Stdout extends org.apache.commons.io.output.ProxyOutputStream {
  /** The reader has gone, as head does when it has seen enough. */
  static final class Closed extends IOException {
    private static final long serialVersionUID = 1;
  }

  Stdout() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  @Override
  protected void handleIOException(IOException e) throws IOException {
    throw "Broken pipe".equals(e.getMessage()) ? new Closed() : e;
  }
}
