package io.saltload.history;

import com.google.gson.JsonObject;
import io.saltload.testing.Run;
import java.io.File;
import java.util.List;

/** An undo. To the model it is no write: its target just never happened. */
final class UndoOrder extends Order {
  final String target;

  UndoOrder(String name, File root, String target) {
    super(name, root);
    this.target = target;
  }

  @Override
  List<String> words() {
    return Run.words("undo --load-id %", target);
  }

  @Override
  List<String> steps() {
    return List.of("plan", "build", "save", "commit", "verify", "clear");
  }

  @Override
  Model.Write writeFor(JsonObject load) {
    throw new AssertionError("An undo owns no load");
  }

  @Override
  void requireAllPlanned() {}

  @Override
  public String toString() {
    return name + " undoes " + target;
  }
}
