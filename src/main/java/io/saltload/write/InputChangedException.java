package io.saltload.write;

import java.io.IOException;

/** A write's input is no longer the one that it was planned for. */
public final class InputChangedException extends IOException {
  private static final long serialVersionUID = 1;

  public InputChangedException(String message) {
    super(message);
  }
}
