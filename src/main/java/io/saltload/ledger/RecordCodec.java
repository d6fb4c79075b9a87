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

import com.google.gson.JsonObject;
import io.saltload.mapping.Counts;
import io.saltload.proof.Proof;
import java.util.Objects;

/**
 * A {@link LoadRecord} as stored JSON. The names here are the format. A field that release 0.1 did
 * not have is left out at its default, and may be missing.
 */
public final class RecordCodec {
  static final int FORMAT = 1;

  private RecordCodec() {}

  public static byte[] encode(LoadRecord record) {
    JsonObject json = new JsonObject();
    json.addProperty("format", FORMAT);
    json.addProperty("id", record.id);
    json.addProperty("hash", record.hash);
    json.addProperty("timestamp", record.timestamp);
    json.addProperty("state", record.state.stored);
    json.addProperty("files", record.files);
    json.addProperty("firstFile", record.firstFile);
    putWindow(json, "replaces", record.replaces);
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
    return json.toString().getBytes(UTF_8);
  }

  public static LoadRecord decode(byte[] stored) {
    JsonObject json = parse(stored);
    if (count(json, "format") != FORMAT) {
      throw badOptions(
          "The ledger has a record in format %d, but this release knows only format %d; upgrade"
              + " Saltload",
          count(json, "format"), FORMAT);
    }
    LoadRecord.Builder record = new LoadRecord.Builder();
    record.id = json.get("id").getAsString();
    record.hash = json.get("hash").getAsString();
    record.timestamp = count(json, "timestamp");
    record.state = WriteState.named(json.get("state").getAsString());
    record.files = json.get("files").getAsInt();
    record.firstFile = json.get("firstFile").getAsString();
    record.replaces = window(json, "replaces");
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
