package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.build.rows.Counts;
import io.saltload.ledger.History;
import io.saltload.ledger.LoadRecord;
import io.saltload.write.options.LoadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Messages whose remedy depends on what it would do to the rows in the table. */
public final class Advice {
  private static final int MOST_NAMED = 10;

  private Advice() {}

  /** To a correction, the options that allow for nothing would mean: delete the window. */
  public static SaltloadException nothingThere(String why, LoadOptions options) {
    return new SaltloadException(
        SaltloadException.Kind.NOTHING_THERE,
        options.replace
            ? "%s; no row in the window was changed. Check the options and the delivery"
            : "%s; check the options, or pass %s if that is fine",
        why,
        options.rows.range == null ? "--allow-empty" : "--allow-missing");
  }

  /** Says how to put a load's rows back, without sending anyone to overwrite later writes. */
  public static String loadAgain(History history, LoadRecord write) {
    List<String> later = history.overwrittenIfRepeated(write);
    if (!later.isEmpty()) {
      return "Loading all of it again would undo the later writes "
          + named(later)
          + ", so load only the rows concerned, or repeat those writes after it";
    }
    return write.removes == null
        ? "Run its command with --force to load it again"
        : "If no other client has put rows in its window since, which would be deleted, run its"
            + " command with --force";
  }

  public static String overtaken(List<String> laterWrites) {
    return "This was loaded before, and so changed nothing. Later writes overlap it and stay in"
        + " force: "
        + named(laterWrites)
        + ". Only if they should be overwritten, pass --force";
  }

  public static String named(List<String> ids) {
    return String.join(", ", ids.subList(0, Math.min(ids.size(), MOST_NAMED)))
        + (ids.size() > MOST_NAMED ? " and " + (ids.size() - MOST_NAMED) + " more" : "");
  }

  public static List<String> onCounts(Counts counts) {
    List<String> warnings = new ArrayList<>();
    if (counts.outsideWindow > counts.otherWindows) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d record(s) lie outside the window and were left out",
              counts.outsideWindow - counts.otherWindows));
    }
    if (counts.ambiguousTimes > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d record(s) have a local time that daylight saving skips or repeats; each took the"
                  + " offset from before the change",
              counts.ambiguousTimes));
    }
    return warnings;
  }
}
