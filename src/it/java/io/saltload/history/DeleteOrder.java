package io.saltload.history;

import com.google.gson.JsonObject;
import io.saltload.internal.key.TimeWindow;
import io.saltload.testing.Run;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A delete of a window, of one id, or of both. Each run after it has finished is a new write. */
final class DeleteOrder extends Order {
  private final TimeWindow window;
  private final @Nullable String id;

  DeleteOrder(String name, File root, Random random) {
    super(name, root);
    int from = random.nextInt(Datum.SLOTS - 1);
    // A few milliseconds tell it from the history's other deletes.
    window =
        new TimeWindow(
            Datum.timeOf(from) - Integer.parseInt(name.substring(1)),
            Datum.timeOf(from + 2 + random.nextInt(Datum.SLOTS - from - 1)));
    id = random.nextBoolean() ? "a" : null;
  }

  @Override
  List<String> words() {
    return Run.words(
        "delete --from % --to %" + (id == null ? "" : " --id-value " + id),
        iso(window.from()),
        iso(window.to()));
  }

  @Override
  List<String> steps() {
    return List.of("plan", "save", "clear", "verify");
  }

  @Override
  boolean owns(JsonObject load) {
    return load.get("kind").getAsString().equals("delete")
        && load.get("from").getAsString().equals(iso(window.from()));
  }

  @Override
  Model.Write writeFor(JsonObject load) {
    return new Model.Write(Map.of(), Datum.cellsIn(window, id));
  }

  @Override
  public String toString() {
    return name + " deletes " + window + (id == null ? "" : " of " + id);
  }
}
