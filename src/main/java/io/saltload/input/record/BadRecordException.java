package io.saltload.input.record;

import static java.util.Objects.requireNonNull;

import java.util.Locale;

/** Why one record cannot be loaded. Carries no stack trace, since a file may hold millions. */
public final class BadRecordException extends Exception {
  private static final long serialVersionUID = 1;

  /** The groups in which rejects are counted. */
  public enum Reason {
    ENCODING,
    QUOTING,
    FIELD_COUNT,
    JSON,
    PATTERN,
    NAMES,
    TYPE,
    TIME,
    ID,
    NO_CELL,
    LIMIT;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Reason reason;

  public BadRecordException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  public String explanation() {
    return requireNonNull(getMessage());
  }
}
