package io.saltload.retract;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A folder of {@link SavedRows}, one file for each key range that had any, and its index. */
public final class SavedCells {
  private static final int FORMAT = 1;
  private static final String INDEX = "index.json";

  /** The names of the files in such a folder. */
  public static final String FILES = "\\d+|index\\.json";

  /** The table's id columns and types when the cells were saved, as its layout stores them. */
  public final String idColumns;

  public final String types;

  final SplitPlan parts;
  private final String folder;
  private final Set<Integer> filled;

  SavedCells(Path folder, SplitPlan parts, Set<Integer> filled, String idColumns, String types) {
    this.folder = folder.toUri().toString();
    this.parts = parts;
    this.filled = filled;
    this.idColumns = idColumns;
    this.types = types;
  }

  public static String idColumnsOf(TableLayout layout) {
    return layout.isStored()
        ? String.join(",", layout.keys().idColumns()).toLowerCase(Locale.ROOT)
        : "";
  }

  private Path folder() {
    return new Path(URI.create(folder));
  }

  void writeIndex(Configuration conf) throws IOException {
    JsonObject json = new JsonObject();
    json.addProperty("format", FORMAT);
    json.add("splits", Json.tree(parts.printed()));
    json.add("filled", Json.tree(filled));
    json.addProperty("idColumns", idColumns);
    json.addProperty("types", types);
    Json.write(folder().getFileSystem(conf), new Path(folder(), INDEX), json);
  }

  /** Returns the cells in a folder, or nothing if any of its files is gone. */
  public static Optional<SavedCells> in(Configuration conf, Path folder) throws IOException {
    FileSystem fs = folder.getFileSystem(conf);
    if (!fs.exists(new Path(folder, INDEX))) {
      return Optional.empty();
    }
    JsonObject json = Json.read(fs, new Path(folder, INDEX), JsonObject.class);
    if (json.get("format").getAsInt() != FORMAT) {
      throw badOptions("The saved cells in %s are from a later release; upgrade Saltload", folder);
    }
    Set<Integer> filled =
        json.getAsJsonArray("filled").asList().stream().map(JsonElement::getAsInt).collect(toSet());
    if (fs.listStatus(folder, file -> file.getName().matches("\\d+")).length < filled.size()) {
      return Optional.empty();
    }
    return Optional.of(
        new SavedCells(
            folder,
            SplitPlan.parse(
                json.getAsJsonArray("splits").asList().stream()
                    .map(JsonElement::getAsString)
                    .collect(toList())),
            filled,
            json.get("idColumns").getAsString(),
            json.get("types").getAsString()));
  }

  SavedRows.@Nullable Reader open(Configuration conf, int part) throws IOException {
    return filled.contains(part)
        ? new SavedRows.Reader(conf, new Path(folder(), Integer.toString(part)))
        : null;
  }
}
