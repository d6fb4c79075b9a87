package io.saltload.job;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value of one of Saltload's interfaces with its class's name, so that tasks get the same
 * kind.
 */
final class ByClassName implements TypeAdapterFactory {
  @Override
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    Class<? super T> declared = type.getRawType();
    if (!declared.isInterface() || !declared.getName().startsWith("io.saltload.")) {
      return null;
    }
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.beginArray().value(value.getClass().getName());
        gson.toJson(value, value.getClass(), out);
        out.endArray();
      }

      @Override
      public T read(JsonReader in) throws IOException {
        in.beginArray();
        try {
          T value = gson.fromJson(in, Class.forName(in.nextString()).asSubclass(declared));
          in.endArray();
          return value;
        } catch (ClassNotFoundException e) {
          throw new IOException(e);
        }
      }
    }.nullSafe();
  }
}
