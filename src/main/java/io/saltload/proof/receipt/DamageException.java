package io.saltload.proof.receipt;

import io.saltload.input.files.SourceFile;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** A file that Saltload wrote is gone, or is not as it was written. */
public final class DamageException extends IOException {
  private static final long serialVersionUID = 1;

  public DamageException(String message) {
    super(message);
  }

  public static DamageException damaged(Path file) {
    return new DamageException(
        SourceFile.shown(file) + " is damaged, or from a later release of Saltload");
  }

  static DamageException gone(Path file) {
    return new DamageException(SourceFile.shown(file) + " is gone");
  }
}
