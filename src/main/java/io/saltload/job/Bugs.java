package io.saltload.job;

import io.saltload.SaltloadException;
import java.util.regex.Pattern;

/**
 * Tells Saltload's own faults from a cluster's. It goes by a trace's text, which is all that YARN
 * gives.
 */
final class Bugs {
  private static final Pattern ANYWHERE =
      Pattern.compile(
          "(Error: )?java\\.lang\\.(NullPointer|ClassCast|\\w*IndexOutOfBounds)Exception\\b");
  private static final Pattern IN_OWN_CODE =
      Pattern.compile(
          "(Error:"
              + " )?java\\.(lang|util)\\.(?!IllegalArgument|Interrupted|NumberFormat)\\w+Exception\\b.*\\R(\\s+at"
              + " java.*\\R)*+\\s+at io\\.saltload\\.");

  private Bugs() {}

  static boolean showsOne(String trace) {
    return ANYWHERE.matcher(trace).lookingAt() || IN_OWN_CODE.matcher(trace).lookingAt();
  }

  static SaltloadException report(String what, Throwable withTrace) {
    SaltloadException bug =
        new SaltloadException(
            SaltloadException.Kind.BUG,
            "Saltload has met a fault of its own: %s. Running it again will not help; please report"
                + " it with the stack trace",
            what);
    bug.initCause(withTrace);
    return bug;
  }
}
