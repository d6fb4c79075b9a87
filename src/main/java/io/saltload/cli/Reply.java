package io.saltload.cli;

import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.cli.report.JsonResults;
import org.jspecify.annotations.Nullable;

/** A command's result in both forms, and its failure if it has one. */
final class Reply {
  final JsonObject json;
  final String text;
  final @Nullable SaltloadException failure;

  Reply(JsonObject json, String text, @Nullable SaltloadException failure) {
    this.json = json;
    this.text = text;
    this.failure = failure;
  }

  /** Returns the result of a command that has none but its failure. */
  static Reply of(SaltloadException failure) {
    return new Reply(JsonResults.failure(failure), "", failure);
  }

  /** Returns this failed result with another cause. */
  Reply failingWith(SaltloadException cause) {
    JsonObject reworded = json.deepCopy();
    reworded.addProperty("error", cause.getMessage());
    return new Reply(reworded, text, cause);
  }
}
