package io.saltload.load;

import io.saltload.SaltloadException;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/** Turns whatever was thrown into one line that says what to do. */
public final class Failures {
  private static final Pattern DENIAL =
      Pattern.compile("(?:Insufficient permissions|Permission denied)[^\\n]*");
  private static final int LONGEST = 600;

  private Failures() {}

  public static SaltloadException explain(Throwable failure) {
    if (failure instanceof SaltloadException) {
      return (SaltloadException) failure;
    }
    LoggerFactory.getLogger(Failures.class).warn("The command failed", failure);
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (DENIAL.matcher(String.valueOf(cause.getMessage())).find()) {
        return cluster(
            "Access was refused: %s. Have the right granted, or choose a --work-dir that you can"
                + " write; then run the same command again",
            denial(cause));
      }
      if (cause instanceof OutOfMemoryError) {
        return cluster(
            "Out of memory: %s. Give the JVM a larger heap; the same command resumes",
            rootMessage(cause));
      }
    }
    String own = firstLine(failure);
    String root = rootMessage(failure);
    return cluster(
        "%s. The same command resumes; --verbose shows more",
        own.contains(root) ? own : own + ": " + root);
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
