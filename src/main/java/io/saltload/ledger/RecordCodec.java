package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;
import static io.saltload.ledger.StoredJson.count;
import static io.saltload.ledger.StoredJson.parse;
import static io.saltload.ledger.StoredJson.putCount;
import static io.saltload.ledger.StoredJson.putText;
import static io.saltload.ledger.StoredJson.putTexts;
import static io.saltload.ledger.StoredJson.putWindow;
import static io.saltload.ledger.StoredJson.text;
import static io.saltload.ledger.StoredJson.texts;
import static io.saltload.ledger.StoredJson.window;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.saltload.build.rows.Counts;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.Proof;
import java.util.List;
import java.util.Objects;

/**
 * A {@link LoadRecord} as stored JSON. The names here are the format. A field that release 0.1 did
 * not have is left out at its default, and may be missing.
 */
public final class RecordCodec {
  static final int FORMAT = 1;

  /** The format of a record that release 0.1 would misread. */
  private static final int LATEST_FORMAT = 2;

  private RecordCodec() {}

  public static byte[] encode(LoadRecord record) {
    JsonObject json = new JsonObject();
    List<List<String>> ids = record.removes == null ? List.of() : record.removes.ids();
    boolean newKind = record.kind == WriteKind.DELETE || record.kind == WriteKind.UNDO;
    json.addProperty("format", newKind || record.undone || !ids.isEmpty() ? LATEST_FORMAT : FORMAT);
    json.addProperty("id", record.id);
    json.addProperty("hash", record.hash);
    json.addProperty("timestamp", record.timestamp);
    json.addProperty("state", record.state.stored);
    json.addProperty("files", record.files);
    json.addProperty("firstFile", record.firstFile);
    putWindow(json, "replaces", record.removes == null ? null : record.removes.window());
    json.add("counts", countsJson(record.counts));
    json.addProperty("removed", record.removed);
    putText(json, "rejects", record.rejects);
    putText(json, "table", record.table);
    putWindow(json, "span", record.span);
    putWindow(json, "range", record.range);
    putText(json, "lateFiles", record.lateFiles);
    putText(json, "types", record.types);
    putText(json, "release", record.fromFirstRelease ? "0.1" : null);
    putCount(json, "superseded", record.superseded);
    putText(json, "proof", record.proof == Proof.Kind.FILES ? "files" : null);
    putTexts(json, "commits", record.commits);
    putText(json, "kind", record.kind == WriteKind.DELETE ? "delete" : null);
    if (!ids.isEmpty()) {
      json.add("ids", StoredJson.array(ids, id -> StoredJson.array(id, JsonPrimitive::new)));
    }
    if (record.savings != null) {
      putCount(json, "savedAt", record.savings.at);
      putText(json, "saved", record.savings.uri);
      putCount(json, "overwritten", record.savings.overwritten);
    }
    putCount(json, "settledAt", record.settledAt);
    putCount(json, "undone", record.undone ? 1 : 0);
    putCount(json, "cleaned", record.cleaned ? 1 : 0);
    putCount(json, "undoes", record.undoes);
    putCount(json, "restored", record.restored);
    return json.toString().getBytes(UTF_8);
  }

  public static LoadRecord decode(byte[] stored) {
    JsonObject json = parse(stored);
    if (count(json, "format") < FORMAT || count(json, "format") > LATEST_FORMAT) {
      throw badOptions(
          "The ledger has a record in format %d, but this release knows only up to format %d;"
              + " upgrade Saltload",
          count(json, "format"), LATEST_FORMAT);
    }
    LoadRecord.Builder record = new LoadRecord.Builder();
    record.id = json.get("id").getAsString();
    record.hash = json.get("hash").getAsString();
    record.timestamp = count(json, "timestamp");
    record.state = WriteState.named(json.get("state").getAsString());
    record.files = json.get("files").getAsInt();
    record.firstFile = json.get("firstFile").getAsString();
    TimeWindow removes = window(json, "replaces");
    record.removes =
        removes == null
            ? null
            : new RowScope(
                removes,
                StoredJson.list(
                    json,
                    "ids",
                    id ->
                        id.getAsJsonArray().asList().stream()
                            .map(JsonElement::getAsString)
                            .collect(toList())));
    record.counts = counts(json.getAsJsonObject("counts"));
    record.removed = count(json, "removed");
    record.rejects = text(json, "rejects");
    record.table = text(json, "table");
    record.span = window(json, "span");
    record.range = window(json, "range");
    record.lateFiles = Objects.toString(text(json, "lateFiles"), "");
    record.types = Objects.toString(text(json, "types"), "");
    record.fromFirstRelease = "0.1".equals(text(json, "release"));
    record.superseded = count(json, "superseded");
    record.proof = "files".equals(text(json, "proof")) ? Proof.Kind.FILES : Proof.Kind.FULL;
    record.commits = texts(json, "commits");
    record.kind =
        json.has("undoes")
            ? WriteKind.UNDO
            : "delete".equals(text(json, "kind"))
                ? WriteKind.DELETE
                : removes != null ? WriteKind.REPLACE : WriteKind.LOAD;
    record.savings =
        json.has("savedAt")
            ? new Savings(count(json, "savedAt"), text(json, "saved"), count(json, "overwritten"))
            : null;
    record.settledAt = count(json, "settledAt");
    record.undone = count(json, "undone") > 0;
    record.cleaned = count(json, "cleaned") > 0;
    record.undoes = count(json, "undoes");
    record.restored = count(json, "restored");
    return record.build();
  }

  private static JsonObject countsJson(Counts counts) {
    JsonObject json = new JsonObject();
    json.addProperty("read", counts.read);
    json.addProperty("loaded", counts.loaded);
    json.addProperty("duplicates", counts.duplicates);
    json.addProperty("rejected", counts.rejected);
    json.addProperty("outsideWindow", counts.outsideWindow);
    json.addProperty("conflicts", counts.conflicts);
    json.addProperty("ambiguousTimes", counts.ambiguousTimes);
    JsonObject reasons = new JsonObject();
    counts.rejectReasons.forEach(reasons::addProperty);
    json.add("rejectReasons", reasons);
    putCount(json, "otherWindows", counts.otherWindows);
    return json;
  }

  private static Counts counts(JsonObject json) {
    Counts counts = new Counts();
    counts.read = count(json, "read");
    counts.loaded = count(json, "loaded");
    counts.duplicates = count(json, "duplicates");
    counts.rejected = count(json, "rejected");
    counts.outsideWindow = count(json, "outsideWindow");
    counts.conflicts = count(json, "conflicts");
    counts.ambiguousTimes = count(json, "ambiguousTimes");
    json.getAsJsonObject("rejectReasons")
        .asMap()
        .forEach((reason, count) -> counts.rejectReasons.put(reason, count.getAsLong()));
    counts.otherWindows = count(json, "otherWindows");
    return counts;
  }
}
