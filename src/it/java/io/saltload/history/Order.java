package io.saltload.history;

import static org.assertj.core.api.Assertions.assertThat;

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

  /** Whether one of its writes has been undone, so that running it again is a new write. */
  boolean undone;

  Order(String name, File root) {
    this.name = name;
    folder = new File(root, name);
  }

  /** Returns the command and its options, without those of the table. */
  abstract List<String> words();

  /** Returns the write that one of the loads in {@code status} should be. */
  abstract Model.Write writeFor(JsonObject load);

  /** Checks that a run which succeeded has planned all that it should. */
  void requireAllPlanned() {
    assertThat(planned).isNotEmpty();
  }

  /** Returns the steps at which its driver may stop. The likelier ones stand twice. */
  List<String> steps() {
    return List.of(
        "plan",
        "presplit",
        "build",
        "build",
        "save",
        "inspect",
        "commit",
        "commit",
        "verify",
        "clear",
        "clear");
  }

  boolean loads() {
    return words().contains("--input");
  }

  boolean owns(JsonObject load) {
    return load.get("firstFile").getAsString().startsWith(folder + "/");
  }

  static String iso(long millis) {
    return Instant.ofEpochMilli(millis).toString();
  }
}
