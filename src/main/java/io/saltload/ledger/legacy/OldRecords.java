package io.saltload.ledger.legacy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Json;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Ledger records in formats 1 and 2. A field was left out at its default. */
public final class OldRecords {
  /** Reads the cell of details beside a record. */
  public interface Details {
    Optional<JsonObject> read() throws IOException;
  }

  private OldRecords() {}

  /** Changes a record into the fields of format 3. */
  public static void upgrade(JsonObject record, Details details) throws IOException {
    record.addProperty("kind", kindOf(record));
    if (record.has("replaces")) {
      JsonObject scope = new JsonObject();
      scope.add("window", record.remove("replaces"));
      scope.add("ids", record.has("ids") ? record.remove("ids") : new JsonArray());
      record.add("clears", scope);
    }
    if (record.has("savedAt")) {
      JsonObject savings = new JsonObject();
      savings.add("at", record.remove("savedAt"));
      savings.add("uri", record.remove("saved"));
      savings.add("overwritten", record.remove("overwritten"));
      record.add("savings", savings);
    }
    record.addProperty("undone", record.has("undone"));
    record.addProperty("cleaned", record.has("cleaned"));
    record.addProperty("fromFirstRelease", record.has("release"));
    record.addProperty("hashedNoFile", true);
    if (!record.has("table")) {
      details.read().ifPresent(found -> complete(record, found.getAsJsonObject("evidence")));
    }
  }

  private static String kindOf(JsonObject record) {
    if (record.has("undoes")) {
      return "UNDO";
    }
    return record.has("kind") ? "DELETE" : record.has("replaces") ? "REPLACE" : "LOAD";
  }

  /**
   * The first release stored no table or span. But it built in {@code TABLE/LOAD/ATTEMPT/ROUND},
   * and its keys were all time-first.
   */
  private static void complete(JsonObject record, JsonObject digest) {
    Path folder = new Path(URI.create(digest.get("folder").getAsString()));
    record.addProperty(
        "table", folder.getParent().getParent().getParent().getName().replace('+', ':'));
    long earliest = TimeWindow.ALL.to();
    long latest = TimeWindow.ALL.from();
    for (JsonElement element : digest.getAsJsonArray("buckets")) {
      JsonObject bucket = element.getAsJsonObject();
      if (bucket.get("rows").getAsLong() > 0) {
        earliest = Math.min(earliest, timeOf(bucket.get("firstKey")));
        latest = Math.max(latest, timeOf(bucket.get("lastKey")));
      }
    }
    record.add("span", Json.tree(new TimeWindow(earliest, latest + 1)));
    record.addProperty("fromFirstRelease", true);
  }

  private static long timeOf(JsonElement key) {
    return KeyFormat.TIME_FIRST.timeOf(Json.read(key, byte[].class)).orElseThrow();
  }
}
