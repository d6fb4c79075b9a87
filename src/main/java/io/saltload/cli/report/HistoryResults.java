package io.saltload.cli.report;

import static io.saltload.cli.report.JsonResults.add;
import static io.saltload.cli.report.TextResults.line;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.upkeep.TableStatus;
import io.saltload.write.upkeep.WriteDetails;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's layout and writes, as the status command shows them. */
public final class HistoryResults {
  private HistoryResults() {}

  public static JsonObject json(TableStatus status) {
    JsonObject json = new JsonObject();
    json.addProperty("status", "ok");
    json.addProperty("table", status.descriptor.getTableName().getNameAsString());
    if (status.layout != null) {
      json.add("layout", json(status.layout));
    }
    json.addProperty("regionCount", status.regions);
    JsonArray history = new JsonArray();
    for (TableStatus.Entry entry : status.latest) {
      JsonObject write = json(entry.write);
      add(write, "undoes", entry.undoes.orElse(null));
      write.addProperty("undoable", entry.obstacle.isEmpty());
      write.addProperty("maybeUndoable", entry.inDoubt);
      add(write, "whyNotUndoable", entry.obstacle.orElse(null));
      if (status.details != null) {
        addDetails(write, status.details);
      }
      history.add(write);
    }
    json.add("history", history);
    JsonArray loads = new JsonArray();
    status.loads.forEach(write -> loads.add(json(write)));
    json.add("loads", loads);
    return json;
  }

  private static void addDetails(JsonObject write, WriteDetails details) {
    JsonArray files = new JsonArray();
    for (SourceFile file : details.files) {
      JsonObject json = new JsonObject();
      json.addProperty("path", file.shownName());
      json.addProperty("bytes", file.length);
      json.addProperty("modified", Instant.ofEpochMilli(file.modified).toString());
      files.add(json);
    }
    write.add("inputFiles", files);
    write.addProperty("workBytes", details.workBytes);
  }

  private static JsonObject json(TableLayout stored) {
    JsonObject layout = new JsonObject();
    layout.addProperty("format", stored.version());
    JsonResults.addKeys(layout, stored.keys());
    add(layout, "idColumns", stored.keys().idColumns());
    layout.addProperty("keyOrder", stored.keys().format().name());
    layout.addProperty("cells", stored.cells().name());
    JsonObject types = new JsonObject();
    Map<String, ValueType> typed = stored.cells().types().typed();
    typed.forEach((column, type) -> types.addProperty(column, type.word()));
    layout.add("types", types);
    layout.addProperty("tableId", stored.tableId());
    return layout;
  }

  private static JsonObject json(WriteRecord write) {
    JsonObject json = new JsonObject();
    json.addProperty("loadId", write.id);
    json.addProperty("kind", write.kind.word());
    json.addProperty("state", stateOf(write));
    add(json, "error", write.error);
    json.addProperty("timestamp", write.timestamp);
    add(json, "user", write.user);
    add(json, "host", write.host);
    add(json, "seconds", secondsOf(write).orElse(null));
    if (write.clears != null) {
      addWindow(json, write.clears.window());
      add(json, "ids", write.clears.ids().isEmpty() ? null : write.clears.ids());
    }
    if (hasTimes(write)) {
      json.add("span", addWindow(new JsonObject(), requireNonNull(write.span)));
    }
    json.addProperty("files", write.files);
    json.addProperty("firstFile", write.firstFile);
    JsonResults.addCounts(json, write.counts);
    add(json, "overwritten", write.savings == null ? null : write.savings.overwritten);
    add(json, "removed", write.kind == WriteKind.LOAD && !write.withdraws ? null : write.removed);
    add(json, "rejects", write.cleaned ? null : write.rejects);
    add(json, "restored", write.kind == WriteKind.UNDO ? write.restored : null);
    add(
        json,
        "saved",
        write.cleaned ? null : write.savedFolder().map(SourceFile::shown).orElse(null));
    return json;
  }

  /** From its plan to its end, with any time between a kill and the next run. */
  private static Optional<Double> secondsOf(WriteRecord write) {
    return write.settledAt == 0
        ? Optional.empty()
        : Optional.of(Math.max(0, write.settledAt - write.timestamp) / 1e3);
  }

  private static String plannedAt(WriteRecord write) {
    return Instant.ofEpochMilli(write.timestamp).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static boolean hasTimes(WriteRecord write) {
    return write.span != null && !write.span.isEmpty() && !write.span.covers(TimeWindow.ALL);
  }

  private static JsonObject addWindow(JsonObject json, TimeWindow window) {
    json.addProperty("from", Instant.ofEpochMilli(window.from()).toString());
    json.addProperty("to", Instant.ofEpochMilli(window.to()).toString());
    return json;
  }

  private static String stateOf(WriteRecord write) {
    return !write.undone
        ? write.state.word()
        : write.hasReached(WriteState.COMMITTING) ? "undone" : "cancelled";
  }

  public static String text(TableStatus status) {
    Grid grid =
        new Grid(
            List.of(
                "LOAD", "KIND", "STATE", "PLANNED", "TOOK", "BY", "TIMES", "ROWS", "UNDO",
                "INPUT"));
    for (TableStatus.Entry entry : status.latest) {
      WriteRecord write = entry.write;
      grid.add(
          List.of(
              write.id,
              write.kind.word(),
              stateOf(write),
              plannedAt(write),
              secondsOf(write).map(seconds -> TextResults.format("%.1f s", seconds)).orElse(""),
              write.user == null ? "" : write.user + "@" + write.host,
              windowOf(write),
              countsOf(write),
              entry.obstacle.map(why -> (entry.inDoubt ? "maybe: " : "no: ") + why).orElse("yes"),
              entry.undoes.orElse(
                  write.firstFile
                      + (write.files > 1 ? " and " + (write.files - 1) + " more" : ""))));
    }
    String families =
        status.descriptor.getColumnFamilyNames().stream()
            .map(ByteText::print)
            .collect(joining(","));
    StringBuilder text = new StringBuilder();
    text.append(
        line(
            "%s: %d regions, %s, families %s",
            status.descriptor.getTableName(), status.regions, text(status.layout), families));
    text.append(status.loads.isEmpty() ? "No loads\n" : grid.toString());
    for (TableStatus.Entry entry : status.latest) {
      if (entry.write.error != null) {
        entry
            .write
            .error
            .lines()
            .forEach(
                why ->
                    text.append(
                        line(
                            "%s  %s %s: %s",
                            plannedAt(entry.write),
                            entry.write.id,
                            entry.write.state == WriteState.FAILED ? "failed" : "stopped",
                            why)));
      }
    }
    if (status.details != null) {
      text.append(text(status.loads.get(0), status.details));
    }
    int hidden = status.loads.size() - status.latest.size();
    if (hidden != 0) {
      text.append(line("%,d earlier write(s) are not shown; raise --limit to see them", hidden));
    }
    return text.toString();
  }

  private static String text(WriteRecord write, WriteDetails details) {
    Grid files = new Grid(List.of("FILE", "BYTES", "MODIFIED"));
    details.files.forEach(
        file ->
            files.add(
                List.of(
                    file.shownName(),
                    TextResults.number(file.length),
                    Instant.ofEpochMilli(file.modified).toString())));
    return (write.counts.read == 0 ? "" : TextResults.counts(write.counts))
        + (write.rejects == null || write.cleaned
            ? ""
            : line("The rejected records are in %s", write.rejects))
        + line("Its work folder takes %,d bytes", details.workBytes)
        + (details.files.isEmpty() ? "" : files.toString());
  }

  private static String text(@Nullable TableLayout layout) {
    return layout == null
        ? "no Saltload layout"
        : layout.keys()
            + ", cells as "
            + layout.cells().name()
            + (layout.cells().types().typed().isEmpty() ? "" : ", types " + layout.cells().types());
  }

  /** A load's window is from its first row to its last. */
  private static String windowOf(WriteRecord write) {
    if (write.clears != null) {
      return write.clears.toString();
    }
    TimeWindow span = write.span;
    return span == null || !hasTimes(write)
        ? ""
        : write.kind == WriteKind.UNDO
            ? span.toString()
            : new TimeWindow(span.from(), span.to() - 1).toString();
  }

  private static String countsOf(WriteRecord write) {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("loaded", write.state == WriteState.FAILED ? 0 : write.counts.loaded);
    counts.put("rejected", write.counts.rejected);
    counts.put("left out", write.counts.own().outsideWindow);
    counts.put("overwritten", write.savings == null ? 0 : write.savings.overwritten);
    counts.put("restored", write.restored);
    counts.put("removed", write.removed);
    counts.values().removeIf(count -> count <= 0);
    return TextResults.listed(counts);
  }
}
