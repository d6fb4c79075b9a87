package io.saltload.cli.report;

import static io.saltload.cli.report.JsonResults.add;
import static io.saltload.cli.report.TextResults.format;
import static io.saltload.cli.report.TextResults.line;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.saltload.ledger.WriteKind;
import io.saltload.write.Change;
import io.saltload.write.Status;
import io.saltload.write.upkeep.Cleaning;

/** The results of delete, undo and clean. */
public final class UpkeepResults {
  private UpkeepResults() {}

  public static JsonObject json(Change change) {
    JsonObject json = JsonResults.head(change);
    add(json, "loadId", change.figures.loadId);
    add(json, "restored", change.kind == WriteKind.UNDO ? change.figures.restored : null);
    json.addProperty("removed", change.figures.removed);
    add(json, "saved", change.figures.saved);
    add(json, "unreached", change.figures.unreached.isEmpty() ? null : change.figures.unreached);
    json.addProperty("verified", change.figures.verified);
    add(json, "seconds", change.seconds);
    return json;
  }

  public static String text(Change change) {
    if (change.failure != null) {
      return "";
    }
    boolean isDelete = change.kind == WriteKind.DELETE;
    String rows =
        isDelete
            ? format("%,d row(s)", change.figures.removed)
            : format(
                "%,d row(s) restored and %,d row(s) removed",
                change.figures.restored, change.figures.removed);
    if (change.status == Status.DRY_RUN) {
      return line(
          "Dry run of %s in %s: %s; nothing was changed", change.kind.word(), change.table, rows);
    }
    String saved = TextResults.saved(change.figures.saved);
    String id = change.figures.loadId;
    if (isDelete) {
      return saved
          + change.figures.unreached.stream()
              .map(place -> line("The rows may remain in %s", place))
              .collect(joining())
          + line("Deleted and verified %s in %s (load %s)", rows, change.table, id);
    }
    String undone = change.figures.verified ? "Undone and verified" : "Already undone:";
    return saved + line("%s %s in %s: %s", undone, id, change.table, rows);
  }

  public static JsonObject json(Cleaning cleaning) {
    JsonObject json = JsonResults.head(cleaning);
    json.addProperty("cleaned", cleaning.cleaned.size());
    json.addProperty("bytes", cleaning.bytes);
    add(json, "loadIds", cleaning.cleaned);
    add(json, "seconds", cleaning.seconds);
    return json;
  }

  public static String text(Cleaning cleaning) {
    if (cleaning.failure != null) {
      return "";
    }
    String verb = cleaning.status == Status.DRY_RUN ? "Dry run: would clean" : "Cleaned";
    return line(
        "%s the folders of %,d write(s) of %s, %,d bytes",
        verb, cleaning.cleaned.size(), cleaning.table, cleaning.bytes);
  }
}
