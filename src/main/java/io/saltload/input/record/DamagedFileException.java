package io.saltload.input.record;

import static io.saltload.SaltloadException.badData;

import io.saltload.SaltloadException;
import java.io.IOException;

/** A file cannot be read past this point, so no reject budget can account for the rest of it. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1;

  public DamagedFileException(String message) {
    super(message);
  }

  /** Returns the failure to report, once the line is known. */
  public SaltloadException at(String place) {
    return badData("Cannot read %s: %s", place, getMessage());
  }
}
