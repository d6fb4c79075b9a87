package io.saltload.history;

import com.google.gson.JsonObject;
import io.saltload.internal.key.TimeWindow;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A load or a replace of one file. */
final class LoadOrder extends Order {
  private final Collection<Datum> data;
  private final @Nullable TimeWindow replaces;
  private final boolean named;
  private final @Nullable String id;

  LoadOrder(String name, File root, Random random, boolean replace) throws IOException {
    super(name, root);
    named = random.nextBoolean();
    id = replace && random.nextInt(3) == 0 ? "b" : null;
    int from = random.nextInt(Datum.SLOTS / 2);
    int to = from + 2 + random.nextInt(Datum.SLOTS - from - 1);
    replaces = replace ? new TimeWindow(Datum.timeOf(from), Datum.timeOf(to)) : null;
    String column = random.nextInt(3) == 0 ? "w" : "v";
    Map<String, Datum> byKey = new TreeMap<>();
    for (int left = replace ? random.nextInt(4) : 3 + random.nextInt(8); left > 0; left--) {
      Datum datum = Datum.draw(random, from + random.nextInt(to - from), column, name);
      if (id == null || id.equals(datum.id)) {
        byKey.put(datum.key(), datum);
      }
    }
    data = byKey.values();
    Sample.write(folder, "in.csv", Datum.csv(column, data));
  }

  @Override
  List<String> words() {
    List<String> words = Run.words("load --input % --time t", folder.toURI());
    if (replaces != null) {
      words.addAll(
          Run.words(
              "--replace --allow-empty --time-format iso --from % --to %",
              iso(replaces.from()), iso(replaces.to())));
    }
    if (id != null) {
      words.addAll(List.of("--id-value", id));
    }
    if (named) {
      words.addAll(List.of("--load-id", name));
    }
    return words;
  }

  @Override
  Model.Write writeFor(JsonObject load) {
    return new Model.Write(
        Datum.cellsOf(data.stream()),
        replaces == null ? cell -> false : Datum.cellsIn(replaces, id));
  }

  @Override
  public String toString() {
    return name
        + (replaces == null
            ? " loads "
            : " replaces " + replaces + (id == null ? "" : " of " + id) + " with ")
        + data;
  }
}
