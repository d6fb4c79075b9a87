package io.saltload.table;

import static java.util.stream.Collectors.toList;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A {@link RowQuery} as text, in which it travels to a job's tasks. */
final class QueryCodec {
  private QueryCodec() {}

  static String encode(RowQuery query) {
    JsonObject json = new JsonObject();
    json.addProperty("from", query.window.from());
    json.addProperty("to", query.window.to());
    JsonArray ids = new JsonArray();
    query.ids.forEach(id -> ids.add(array(id)));
    json.add("ids", ids);
    json.add("columns", array(query.columns));
    json.addProperty("reverse", query.reverse);
    json.addProperty("latest", query.latest);
    json.addProperty("cached", query.cached);
    json.addProperty("limit", query.limit);
    json.addProperty("start", ByteText.print(query.keys.start()));
    json.addProperty("end", ByteText.print(query.keys.end()));
    if (query.after != null) {
      json.addProperty("after", ByteText.print(query.after));
    }
    return json.toString();
  }

  static void decode(String text, RowQuery query) {
    JsonObject json = JsonParser.parseString(text).getAsJsonObject();
    query.window = new TimeWindow(json.get("from").getAsLong(), json.get("to").getAsLong());
    query.ids = items(json.get("ids")).map(QueryCodec::texts).collect(toList());
    query.columns = texts(json.get("columns"));
    query.reverse = json.get("reverse").getAsBoolean();
    query.latest = json.get("latest").getAsBoolean();
    query.cached = json.get("cached").getAsBoolean();
    query.limit = json.get("limit").getAsLong();
    query.keys =
        new KeyRange(
            ByteText.parse(json.get("start").getAsString()),
            ByteText.parse(json.get("end").getAsString()));
    query.after = json.has("after") ? ByteText.parse(json.get("after").getAsString()) : null;
  }

  private static JsonArray array(List<String> texts) {
    JsonArray array = new JsonArray();
    texts.forEach(array::add);
    return array;
  }

  /** Hadoop's Gson, which comes first in a task, has no asList. */
  private static Stream<JsonElement> items(JsonElement array) {
    return StreamSupport.stream(array.getAsJsonArray().spliterator(), false);
  }

  private static List<String> texts(JsonElement array) {
    return items(array).map(JsonElement::getAsString).collect(toList());
  }
}
