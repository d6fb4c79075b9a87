package io.saltload.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Arrays;
import java.util.Base64;

/** How Saltload's JSON holds a value that is not UTF-8: as an object with one field. */
public final class JsonBytes {
  public static final String FIELD = "saltload_base64";

  private JsonBytes() {}

  public static boolean isText(byte[] value) {
    return Arrays.equals(new String(value, UTF_8).getBytes(UTF_8), value);
  }

  /** Returns a string if the value is text, and else that object. */
  public static JsonElement of(byte[] value) {
    if (isText(value)) {
      return new JsonPrimitive(new String(value, UTF_8));
    }
    JsonObject wrapped = new JsonObject();
    wrapped.addProperty(FIELD, Base64.getEncoder().encodeToString(value));
    return wrapped;
  }
}
