package io.saltload.input.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.gson.JsonPrimitive;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Limits;
import io.saltload.internal.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Leads a parser to the records in the array that --records names, in each object of a document. A
 * second parser goes ahead for the plain fields beside the array, as they may follow it.
 */
final class Envelopes implements Closeable {
  private final List<String> path;
  private final JsonParser json;
  private final JsonParser ahead;

  /** As JSON, by name. Those nearer to the array win. */
  private final Map<String, String> beside = new LinkedHashMap<>();

  private int arrays;
  private int depthOutside;
  private long besideChars;
  private boolean inArray;

  Envelopes(String path, JsonParser json, JsonParser ahead) {
    this.path = List.of(path.split("\\.", -1));
    this.json = json;
    this.ahead = ahead;
  }

  /** Moves to the next record, or to an object that lacks the array. Returns false at the end. */
  boolean nextRecord() throws IOException {
    while (true) {
      if (inArray && json.nextToken() != JsonToken.END_ARRAY) {
        return true;
      }
      while (inArray && !isOutside()) {
        json.nextToken();
      }
      inArray = false;
      if (!JsonDocumentReader.nextValue(ahead)) {
        return false;
      }
      JsonDocumentReader.nextValue(json);
      beside.clear();
      besideChars = 0;
      arrays = 0;
      look(0);
      if (arrays != 1) {
        beside.clear();
        return true;
      }
      depthOutside = json.getParsingContext().getNestingDepth() - 1;
      enter();
    }
  }

  private boolean isOutside() {
    return json.getParsingContext().getNestingDepth() <= depthOutside;
  }

  /** Reads the value that the parser ahead stands at, which is this many names down the path. */
  private void look(int depth) throws IOException {
    JsonToken start = ahead.currentToken();
    if (depth == path.size() || start != JsonToken.START_OBJECT) {
      arrays += depth == path.size() && start == JsonToken.START_ARRAY ? 1 : 0;
      ahead.skipChildren();
      return;
    }
    while (ahead.nextToken() == JsonToken.FIELD_NAME) {
      String name = ahead.currentName();
      ahead.nextToken();
      if (name.equalsIgnoreCase(path.get(depth))) {
        Map<String, String> outer = new LinkedHashMap<>(beside);
        beside.clear();
        look(depth + 1);
        outer.forEach(beside::putIfAbsent);
      } else {
        noteBeside(name);
      }
    }
  }

  /** Takes the value that the parser ahead stands at. Objects flatten, as in a record. */
  private void noteBeside(String name) throws IOException {
    JsonToken value = ahead.currentToken();
    besideChars += name.length() + ahead.getTextLength();
    if (besideChars > Limits.RECORD_BYTES) {
      throw new DamagedFileException("the fields beside the records are over the limit of 8 MiB");
    }
    if (value == JsonToken.START_OBJECT) {
      while (ahead.nextToken() == JsonToken.FIELD_NAME) {
        String member = name + "." + ahead.currentName();
        ahead.nextToken();
        noteBeside(member);
      }
    } else if (value.isScalarValue()) {
      beside.putIfAbsent(
          name,
          value == JsonToken.VALUE_STRING
              ? new JsonPrimitive(ahead.getText()).toString()
              : ahead.getText());
    } else {
      ahead.skipChildren();
    }
  }

  /** Moves from the start of an object that has the array to the array's. */
  private void enter() throws IOException {
    while (!inArray) {
      JsonToken token = json.nextToken();
      if (token.isStructStart()) {
        int depth = json.getParsingContext().getNestingDepth() - depthOutside - 1;
        boolean isOnPath =
            json.currentName().equalsIgnoreCase(path.get(depth - 1))
                && (token == JsonToken.START_ARRAY) == (depth == path.size());
        inArray = isOnPath && depth == path.size();
        if (!isOnPath) {
          json.skipChildren();
        }
      }
    }
  }

  Map<String, String> beside() {
    return beside;
  }

  void requireArray() throws BadRecordException {
    if (!inArray) {
      throw new BadRecordException(
          BadRecordException.Reason.JSON,
          "the object has "
              + (arrays == 0 ? "no" : "more than one")
              + " array at "
              + Printable.quote(String.join(".", path))
              + "; check --records");
    }
  }

  /** Returns a record as a document that loads with the same options. */
  String wrap(String record) {
    return !inArray
        ? record
        : path.stream().map(name -> "{" + new JsonPrimitive(name) + ":").collect(joining())
            + "["
            + record
            + "]"
            + "}".repeat(path.size());
  }

  @Override
  public void close() throws IOException {
    ahead.close();
  }
}
