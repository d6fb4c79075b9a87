package io.saltload.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.job.Json;
import io.saltload.ledger.Counts;
import io.saltload.proof.Hidden;
import io.saltload.proof.Verdict;
import io.saltload.write.Outcome;
import io.saltload.write.backfill.BackfillResult;
import io.saltload.write.load.Creation;
import io.saltload.write.load.LoadResult;
import io.saltload.write.upkeep.Verification;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results as JSON. The field names are a contract with schedulers and scripts. */
public final class JsonResults {
  private JsonResults() {}

  public static JsonObject load(LoadResult load) {
    JsonObject json = head(load);
    add(json, "loadId", load.figures.loadId);
    json.addProperty("files", load.files);
    json.addProperty("filesSkipped", load.filesSkipped);
    addHeld(json, load.figures.filesHeld);
    addCounts(json, load.figures.counts);
    json.addProperty("cells", load.figures.cells);
    add(json, "writer", load.figures.writer == null ? null : load.figures.writer.word());
    json.addProperty("verified", load.verified);
    add(json, "proof", load.figures.proof == null ? null : load.figures.proof.word());
    addHidden(json, load.figures.hidden);
    add(json, "laterWrites", load.laterWrites);
    add(json, "overwritten", load.figures.overwritten);
    add(json, "removed", load.figures.removed);
    add(json, "saved", load.figures.saved);
    add(json, "rejects", load.figures.rejects);
    add(
        json,
        "firstRejects",
        load.figures.firstRejects.isEmpty() ? null : load.figures.firstRejects);
    add(json, "timeFormats", load.figures.timeFormats.isEmpty() ? null : load.figures.timeFormats);
    add(json, "sampleKeys", load.figures.sampleKeys.isEmpty() ? null : load.figures.sampleKeys);
    add(json, "samples", load.figures.samples.isEmpty() ? null : load.figures.samples);
    add(json, "storeFiles", load.figures.storeFiles);
    add(json, "locality", load.figures.locality);
    add(json, "hfiles", load.figures.hfiles);
    JsonObject seconds = withRegions(json, load).getAsJsonObject("seconds");
    // Scripts count on these, so those that did not run follow at zero.
    Stream.of("plan", "presplit", "build", "commit", "verify")
        .filter(step -> !seconds.has(step))
        .forEach(step -> seconds.addProperty(step, 0.0));
    return json;
  }

  public static JsonObject verify(Verification verification) {
    JsonObject json = head(verification);
    json.addProperty("rows", verification.spread.rows());
    json.addProperty("misplaced", verification.figures.misplaced);
    if (verification.loadId != null) {
      json.addProperty("loadId", verification.loadId);
      json.addProperty("verified", verification.failure == null);
      json.addProperty("proof", Verdict.Method.FULL.word());
      addHidden(json, verification.figures.hidden);
    }
    return withRegions(json, verification);
  }

  public static JsonObject backfill(BackfillResult backfill) {
    JsonObject json = head(backfill);
    add(json, "loadId", backfill.loadId);
    addHeld(json, backfill.filesHeld);
    addCounts(json, backfill.counts);
    json.addProperty("verified", backfill.verified);
    add(json, "proof", backfill.proof == null ? null : backfill.proof.word());
    addHidden(json, backfill.hidden);
    add(json, "laterWrites", backfill.laterWrites);
    json.addProperty("overwritten", backfill.overwritten);
    add(json, "removed", backfill.removed);
    add(json, "seconds", backfill.seconds);
    JsonArray windows = new JsonArray();
    for (BackfillResult.Window window : backfill.windows) {
      JsonObject entry = new JsonObject();
      entry.addProperty("from", Instant.ofEpochMilli(window.span.from()).toString());
      entry.addProperty("to", Instant.ofEpochMilli(window.span.to()).toString());
      load(window.result).entrySet().stream()
          .filter(field -> !List.of("table", "regions", "skew").contains(field.getKey()))
          .forEach(field -> entry.add(field.getKey(), field.getValue()));
      windows.add(entry);
    }
    json.add("windows", windows);
    return json;
  }

  public static JsonObject create(Creation creation) {
    JsonObject json = head(creation);
    addKeys(json, creation.keys);
    add(json, "splits", creation.splits.printed());
    JsonArray regions = new JsonArray();
    double[] salts = creation.salts;
    for (int i = 0; i < salts.length; i++) {
      JsonObject region = range(new JsonObject(), creation.splits.range(i));
      region.addProperty("salts", Math.round(salts[i] * 1e4) / 1e4);
      region.addProperty("share", Math.round(creation.shareOf(i) * 1e4) / 1e4);
      regions.add(region);
    }
    json.add("regions", regions);
    return json;
  }

  static void addKeys(JsonObject json, KeyLayout keys) {
    keys.template()
        .ifPresentOrElse(
            template -> json.addProperty("keyTemplate", template.toString()),
            () -> json.addProperty("buckets", keys.buckets()));
  }

  public static JsonObject locate(byte[] key, Regions regions) {
    int region = regions.plan().regionOf(key);
    JsonObject json = new JsonObject();
    json.addProperty("key", ByteText.print(key));
    range(json, regions.plan().range(region)).addProperty("server", regions.server(region));
    return json;
  }

  /**
   * A value that is UTF-8 goes as it is. Any other is printed, and its column listed in "escaped".
   */
  public static JsonObject row(DecodedRow row) {
    JsonObject json = new JsonObject();
    json.addProperty("key", row.key());
    row.time().ifPresent(time -> json.addProperty("time", time.toString()));
    JsonObject cells = new JsonObject();
    JsonArray escaped = new JsonArray();
    row.cells()
        .forEach(
            (column, value) -> {
              String text = new String(value, UTF_8);
              boolean isText = JsonBytes.isText(value);
              cells.addProperty(column, isText ? text : ByteText.print(value));
              if (!isText) {
                escaped.add(column);
              }
            });
    json.add("cells", cells);
    if (!escaped.isEmpty()) {
      json.add("escaped", escaped);
    }
    return json;
  }

  public static JsonObject failure(SaltloadException failure) {
    JsonObject json = new JsonObject();
    json.addProperty("status", "failed");
    json.addProperty("error", failure.getMessage());
    return json;
  }

  /** Returns one line, with the control characters that JSON would allow escaped too. */
  public static String line(JsonObject json) {
    String text = json.toString();
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Printable.drivesTerminal(c)) {
        line.append(String.format("\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
    return line.toString();
  }

  static JsonObject head(Outcome outcome) {
    JsonObject json = new JsonObject();
    json.addProperty("status", outcome.status.word);
    add(json, "error", outcome.failure == null ? null : outcome.failure.getMessage());
    json.addProperty("table", outcome.table);
    add(json, "warnings", outcome.warnings.isEmpty() ? null : outcome.warnings);
    return json;
  }

  private static JsonObject withRegions(JsonObject json, Outcome outcome) {
    json.addProperty("skew", outcome.spread.skew());
    add(json, "seconds", outcome.seconds);
    add(json, "regions", outcome.spread.regions);
    return json;
  }

  private static JsonObject range(JsonObject json, KeyRange range) {
    json.addProperty("start", ByteText.print(range.start()));
    json.addProperty("end", ByteText.print(range.end()));
    return json;
  }

  private static void addHeld(JsonObject json, Map<String, String> reasons) {
    JsonArray held = new JsonArray();
    reasons.forEach(
        (path, reason) -> {
          JsonObject file = new JsonObject();
          file.addProperty("path", path);
          file.addProperty("reason", reason);
          held.add(file);
        });
    json.add("filesHeld", held);
  }

  private static void addHidden(JsonObject json, Hidden hidden) {
    json.addProperty("superseded", hidden.superseded);
    json.addProperty("hiddenRows", hidden.rows);
    json.addProperty("expired", hidden.expired);
  }

  static void addCounts(JsonObject json, Counts counts) {
    Json.tree(counts).getAsJsonObject().asMap().forEach(json::add);
    json.remove("recounted");
    json.remove("recountedRejects");
  }

  static void add(JsonObject json, String name, @Nullable Object value) {
    if (value != null) {
      json.add(name, Json.tree(value));
    }
  }

  /** Returns a field as a scheduler takes it: a list counts its items. */
  public static String plain(JsonElement field) {
    return field.isJsonArray()
        ? Integer.toString(field.getAsJsonArray().size())
        : field.getAsString();
  }
}
