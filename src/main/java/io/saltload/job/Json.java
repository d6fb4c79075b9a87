package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Plain values to and from JSON, by their field names. Bytes go as Base64. */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapterFactory(new ByClassName())
          .registerTypeAdapter(
              byte[].class,
              (JsonSerializer<byte[]>)
                  (bytes, type, context) ->
                      new JsonPrimitive(Base64.getEncoder().encodeToString(bytes)))
          .registerTypeAdapter(
              byte[].class,
              (JsonDeserializer<byte[]>)
                  (json, type, context) -> Base64.getDecoder().decode(json.getAsString()))
          .create();

  private Json() {}

  public static String write(Object value) {
    return GSON.toJson(value);
  }

  public static JsonElement tree(Object value) {
    return GSON.toJsonTree(value);
  }

  public static <T> T read(String json, Class<T> type) {
    return GSON.fromJson(json, type);
  }

  public static <T> T read(JsonElement json, Class<T> type) {
    return GSON.fromJson(json, type);
  }

  public static void write(FileSystem fs, Path file, Object value) throws IOException {
    try (Writer out = new BufferedWriter(new OutputStreamWriter(fs.create(file), UTF_8))) {
      out.write(write(value));
    }
  }

  public static <T> T read(FileSystem fs, Path file, Class<T> type) throws IOException {
    try (InputStream in = fs.open(file)) {
      return read(new String(in.readAllBytes(), UTF_8), type);
    }
  }

  /** Hands a value to a job's tasks. In Base64, as a configuration expands ${...} and is XML. */
  public static void store(Configuration conf, Object value) {
    conf.set(
        value.getClass().getName(),
        Base64.getEncoder().encodeToString(write(value).getBytes(UTF_8)));
  }

  public static <T> T stored(Configuration conf, Class<T> type) {
    return read(new String(Base64.getDecoder().decode(conf.getRaw(type.getName())), UTF_8), type);
  }
}
