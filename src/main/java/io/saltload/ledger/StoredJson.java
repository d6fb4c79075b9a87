package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.saltload.internal.key.TimeWindow;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The kinds of field that stored records share. One that is missing has its default. */
final class StoredJson {
  private StoredJson() {}

  static JsonObject parse(byte[] stored) {
    return JsonParser.parseString(new String(stored, UTF_8)).getAsJsonObject();
  }

  static void putCount(JsonObject json, String name, long count) {
    if (count != 0) {
      json.addProperty(name, count);
    }
  }

  static long count(JsonObject json, String name) {
    return json.has(name) ? json.get(name).getAsLong() : 0;
  }

  static void putText(JsonObject json, String name, @Nullable String text) {
    if (text != null && !text.isEmpty()) {
      json.addProperty(name, text);
    }
  }

  static @Nullable String text(JsonObject json, String name) {
    return json.has(name) ? json.get(name).getAsString() : null;
  }

  static void putTexts(JsonObject json, String name, List<String> texts) {
    if (!texts.isEmpty()) {
      json.add(name, array(texts, JsonPrimitive::new));
    }
  }

  static List<String> texts(JsonObject json, String name) {
    return list(json, name, JsonElement::getAsString);
  }

  static void putWindow(JsonObject json, String name, @Nullable TimeWindow window) {
    if (window != null) {
      JsonObject bounds = new JsonObject();
      bounds.addProperty("from", window.from());
      bounds.addProperty("to", window.to());
      json.add(name, bounds);
    }
  }

  static @Nullable TimeWindow window(JsonObject json, String name) {
    JsonObject bounds = json.getAsJsonObject(name);
    return bounds == null ? null : new TimeWindow(count(bounds, "from"), count(bounds, "to"));
  }

  static <T> JsonArray array(List<T> items, Function<T, JsonElement> encoder) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(encoder.apply(item)));
    return array;
  }

  static <T> List<T> list(JsonObject json, String name, Function<JsonElement, T> decoder) {
    return json.has(name)
        ? json.getAsJsonArray(name).asList().stream().map(decoder).collect(toList())
        : List.of();
  }

  static JsonElement base64(byte[] bytes) {
    return new JsonPrimitive(Base64.getEncoder().encodeToString(bytes));
  }

  static byte[] bytes(JsonElement base64) {
    return Base64.getDecoder().decode(base64.getAsString());
  }
}
