package io.saltload;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A failure that Saltload can explain. Its message names the cause and the remedy. */
public final class SaltloadException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong; each kind has its own exit code. */
  public enum Kind {
    /** The cluster or a file system failed; the same command resumes. */
    CLUSTER(1),
    /** The options are wrong, or do not fit the files or the table. */
    BAD_OPTIONS(2),
    /** The input holds records that cannot be loaded. */
    BAD_DATA(3),
    /** The table does not hold what it should. */
    MISMATCH(4),
    /** There is no file, record or row to work on. */
    NOTHING_THERE(5),
    /** Saltload itself is at fault, and would be again. The cause has the stack trace. */
    BUG(6);

    private final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }

    /** Returns the command line's exit code for this kind. */
    public int exitCode() {
      return exitCode;
    }
  }

  private final Kind kind;
  private final String format;
  private final transient @Nullable Object[] values;

  /** Creates a failure whose message is {@code format} filled with {@code values}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a run-time dependency.
  public SaltloadException(Kind kind, String format, @Nullable Object... values) {
    super(String.format(Locale.ROOT, format, values));
    this.kind = kind;
    this.format = format;
    this.values = values.clone();
  }

  /** Returns this failure with each value in its message put through {@code wording}. */
  public SaltloadException reworded(UnaryOperator<Object> wording) {
    SaltloadException copy =
        new SaltloadException(
            kind,
            format,
            Arrays.stream(values)
                .map(value -> value == null ? null : wording.apply(value))
                .toArray());
    copy.initCause(getCause());
    return copy;
  }

  /** Returns a failure of kind {@link Kind#BAD_OPTIONS}. */
  public static SaltloadException badOptions(String format, @Nullable Object... values) {
    return new SaltloadException(Kind.BAD_OPTIONS, format, values);
  }

  /** Returns a failure of kind {@link Kind#BAD_DATA}. */
  public static SaltloadException badData(String format, @Nullable Object... values) {
    return new SaltloadException(Kind.BAD_DATA, format, values);
  }

  /** Returns what went wrong. */
  public Kind kind() {
    return kind;
  }
}
