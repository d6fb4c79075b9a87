package io.saltload.write;

import io.saltload.SaltloadException;

/** Tells the failures that end a write from those after which it is resumed. */
public final class Refusals {
  /** What the ledger of an encrypted table has for a message. */
  public static final String UNQUOTED = "Its message is not kept, as the table is encrypted";

  private Refusals() {}

  /** Returns whether the same command would only fail again, or would be another write. */
  public static boolean endsAWrite(Throwable failure) {
    if (!(failure instanceof SaltloadException)) {
      return failure instanceof InputChangedException;
    }
    SaltloadException.Kind kind = ((SaltloadException) failure).kind();
    return kind == SaltloadException.Kind.BAD_OPTIONS
        || kind == SaltloadException.Kind.BAD_DATA
        || kind == SaltloadException.Kind.NOTHING_THERE;
  }
}
