package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.ledger.Counts;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Messages whose remedy depends on what it would do to the rows in the table. */
public final class Advice {
  private static final int MOST_NAMED = 10;
  private static final String FUTURE_CELL =
      "No write can come after that. Delete it in the HBase shell, run major_compact on the table,"
          + " and then run the same command again";

  private Advice() {}

  /** Returns the failure of a write whose proof has found a fault. */
  public static SaltloadException notVerified(WriteRecord write, Verdict verdict, History history) {
    List<String> unfinished =
        history.writes.stream()
            .filter(
                other ->
                    other.timestamp != write.timestamp
                        && other.timestamp != write.undoes
                        && other.hasReached(WriteState.COMMITTING)
                        && !history.isFinished(other))
            .filter(other -> write.extent().filter(other::touches).isPresent())
            .map(other -> other.id)
            .collect(toList());
    return new SaltloadException(
        SaltloadException.Kind.MISMATCH,
        "The table is not as %s %s should have left it: %s. %s",
        write.kind.word(),
        write.id,
        verdict.why,
        verdict.fault == Verdict.Fault.FUTURE_CELL
            ? FUTURE_CELL
            : (unfinished.isEmpty()
                    ? ""
                    : "The unfinished writes "
                        + named(unfinished)
                        + " may explain that, so finish those first. ")
                + remedyFor(write, history));
  }

  private static String remedyFor(WriteRecord write, History history) {
    if (write.kind == WriteKind.DELETE) {
      return "Run the delete again";
    }
    if (write.kind == WriteKind.UNDO) {
      return write.state == WriteState.DONE
          ? "Look for a client that has deleted its rows"
          : "Run the same undo again. If a client has deleted its rows since it began, run"
              + " major_compact on the table first";
    }
    return (write.state == WriteState.DONE
            ? ""
            : "It is not finished: its command builds and commits it again, but cannot bring back"
                + " rows that were deleted since it began. ")
        + loadAgain(history, write);
  }

  /** Says how to put a load's rows back, without sending anyone to overwrite later writes. */
  private static String loadAgain(History history, WriteRecord write) {
    List<String> later = history.overwrittenIfRepeated(write);
    if (!later.isEmpty()) {
      return "Loading all of it again would undo the later writes "
          + named(later)
          + ", so load only the rows concerned, or repeat those writes after it";
    }
    return write.clears == null
        ? "Run its command with --force to load it again"
        : "If no other client has put rows in its window since, which would be deleted, run its"
            + " command with --force";
  }

  static SaltloadException futureCell(String what) {
    return badOptions("No row was changed, as %s. %s", what, FUTURE_CELL);
  }

  static SaltloadException cannotKeepItsPlace(WriteRecord write, History history) {
    return badOptions(
        "%s cannot keep its place in the order of writes, as an undo has changed rows among its own"
            + " since; no row was changed. Run it again only if it should come after the later"
            + " writes %s",
        write.id, named(history.laterWrites(write)));
  }

  static String aheadOfTheClock(WriteRecord write) {
    return "An earlier load took its timestamp from a clock that was ahead, so this one has "
        + Instant.ofEpochMilli(write.timestamp)
        + " to come after it. Until then, its cells hide those that others put";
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

  public static Optional<String> onCounts(Counts counts) {
    return counts.outsideWindow <= counts.otherWindows
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%,d record(s) lie outside the window and were left out",
                counts.outsideWindow - counts.otherWindows));
  }

  public static String namedFiles(List<SourceFile> files) {
    return files.get(0).shownName()
        + (files.size() > 1
            ? String.format(Locale.ROOT, " and %,d more file(s)", files.size() - 1)
            : "");
  }
}
