package io.saltload.input;

import static io.saltload.SaltloadException.badData;

import io.saltload.SaltloadException;
import java.io.IOException;

/** A file cannot be read past this point, so no reject budget can account for the rest of it. */
public final class Damage extends IOException {
  private static final long serialVersionUID = 1;

  Damage(String message) {
    super(message);
  }

  /** Returns the failure to report, once the line is known. */
  public SaltloadException at(SourceFile file, long line) {
    return badData("Cannot read %s:%d: %s", file.shownPath(), line, getMessage());
  }
}
