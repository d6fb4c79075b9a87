package io.saltload.history;

import com.google.gson.JsonObject;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A command that a history may run any number of times, and the writes that it stands for. */
abstract class Order {
  final String name;
  final File folder;
  final List<Model.Write> planned = new ArrayList<>();
  boolean finished;

  Order(String name, File root) {
    this.name = name;
    folder = new File(root, name);
  }

  /** Returns the command and its options, without those of the table. */
  abstract List<String> words();

  /** Returns the write that one of the loads in {@code status} should be. */
  abstract Model.Write writeFor(JsonObject load);

  /** Checks that a run which succeeded has planned all that it should. */
  abstract void requireAllPlanned();

  boolean owns(JsonObject load) {
    return load.get("firstFile").getAsString().startsWith(folder + "/");
  }

  static String iso(long millis) {
    return Instant.ofEpochMilli(millis).toString();
  }
}
