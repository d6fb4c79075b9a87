package io.saltload.cli.report;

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
    JsonResults.add(json, "loadId", change.figures.loadId);
    JsonResults.add(
        json, "restored", change.kind == WriteKind.UNDO ? change.figures.restored : null);
    json.addProperty("removed", change.figures.removed);
    JsonResults.add(json, "saved", change.figures.saved);
    json.addProperty("verified", change.figures.verified);
    JsonResults.add(json, "seconds", change.seconds);
    return json;
  }

  public static String text(Change change) {
    if (change.failure != null) {
      return "";
    }
    String removed = TextResults.number(change.figures.removed) + " row(s)";
    String rows =
        change.kind == WriteKind.DELETE
            ? removed
            : TextResults.number(change.figures.restored)
                + " row(s) restored and "
                + removed
                + " removed";
    if (change.status == Status.DRY_RUN) {
      return TextResults.line(
          "Dry run of "
              + change.kind.word()
              + " in "
              + change.table
              + ": "
              + rows
              + "; nothing was changed");
    }
    return TextResults.saved(change.figures.saved)
        + TextResults.line(
            change.kind == WriteKind.DELETE
                ? "Deleted and verified "
                    + rows
                    + " in "
                    + change.table
                    + " (load "
                    + change.figures.loadId
                    + ")"
                : (change.figures.verified ? "Undone and verified " : "Already undone: ")
                    + change.figures.loadId
                    + " in "
                    + change.table
                    + ": "
                    + rows);
  }

  public static JsonObject json(Cleaning cleaning) {
    JsonObject json = JsonResults.head(cleaning);
    json.addProperty("cleaned", cleaning.cleaned.size());
    json.addProperty("bytes", cleaning.bytes);
    JsonResults.add(json, "loadIds", cleaning.cleaned);
    JsonResults.add(json, "seconds", cleaning.seconds);
    return json;
  }

  public static String text(Cleaning cleaning) {
    String what =
        "the folders of "
            + TextResults.number(cleaning.cleaned.size())
            + " write(s) of "
            + cleaning.table
            + ", "
            + TextResults.number(cleaning.bytes)
            + " bytes";
    return cleaning.failure != null
        ? ""
        : TextResults.line(
            cleaning.status == Status.DRY_RUN ? "Dry run: would clean " + what : "Cleaned " + what);
  }
}
