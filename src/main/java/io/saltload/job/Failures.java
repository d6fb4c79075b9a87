package io.saltload.job;

import io.saltload.SaltloadException;
import io.saltload.internal.Argument;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/** Turns whatever was thrown into one line that says what to do. */
public final class Failures {
  private static final Pattern DENIAL =
      Pattern.compile("(?:Insufficient permissions|Permission denied)[^\\n]*");
  private static final Pattern NO_SPACE =
      Pattern.compile("No space left on device|Disk quota exceeded|File too large");
  private static final int LONGEST = 600;

  private Failures() {}

  /**
   * Explains anything that a command's {@code catch (Throwable e)} has caught. That includes
   * errors, as Hadoop reports a full disk with one. Only a kill is thrown on, and a failed
   * assertion while assertions are enabled.
   */
  public static SaltloadException explain(Throwable failure) {
    if (failure instanceof ThreadDeath
        || (failure instanceof AssertionError && Failures.class.desiredAssertionStatus())) {
      throw (Error) failure;
    }
    if (failure instanceof SaltloadException) {
      return ((SaltloadException) failure).reworded(Failures::asOption);
    }
    LoggerFactory.getLogger(Failures.class).warn("The command failed", failure);
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (DENIAL.matcher(String.valueOf(cause.getMessage())).find()) {
        return cluster(
            "Access was refused: %s. Have the right granted, or choose a --work-dir that you can"
                + " write; then run the same command again",
            denial(cause));
      }
      if (NO_SPACE.matcher(String.valueOf(cause.getMessage())).find()) {
        return cluster(
            "A file could not be written: %s. Make room for the output, --work-dir and"
                + " hadoop.tmp.dir; the same command resumes",
            rootMessage(cause));
      }
      if (cause instanceof OutOfMemoryError) {
        return cluster(
            "Out of memory: %s. Give the JVM a larger heap; the same command resumes",
            rootMessage(cause));
      }
    }
    if (Bugs.showsOne(ExceptionUtils.getStackTrace(ExceptionUtils.getRootCause(failure)))) {
      return Bugs.report(rootMessage(failure), failure);
    }
    String own = firstLine(failure);
    String root = rootMessage(failure);
    return cluster(
        "%s. The same command resumes; --verbose shows more",
        own.contains(root) ? own : own + ": " + root);
  }

  /** The library speaks of its arguments, which a user of the command line passed as options. */
  private static Object asOption(Object value) {
    if (value == Argument.CURSOR) {
      return "--after";
    }
    if (value == Argument.TIME_AND_ID) {
      return "--from, --to and --id-value";
    }
    return value instanceof Argument
        ? "--" + ((Argument) value).name().toLowerCase(Locale.ROOT).replace('_', '-')
        : value;
  }

  private static String denial(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    return message
        .lines()
        .filter(line -> DENIAL.matcher(line).find())
        .findFirst()
        .orElse(message)
        .replaceAll("(\\w+\\.)+\\w+Exception: ", "");
  }

  static String rootMessage(Throwable failure) {
    return firstLine(ExceptionUtils.getRootCause(failure));
  }

  private static String firstLine(Throwable failure) {
    String message = failure.getMessage();
    String line =
        message == null || !(failure instanceof IOException) ? failure.toString() : message;
    return org.apache.commons.lang3.StringUtils.abbreviate(line.split("\n", 2)[0].strip(), LONGEST);
  }

  private static SaltloadException cluster(String format, String detail) {
    return new SaltloadException(SaltloadException.Kind.CLUSTER, format, detail);
  }
}
