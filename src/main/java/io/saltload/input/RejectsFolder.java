package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SourceOpener;
import io.saltload.job.Json;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes rejected records so that they load once mended, and the reason for each. */
public final class RejectsFolder implements Closeable {
  private static final String REASONS = "_reasons.jsonl";

  private final FileSystem fs;
  private final Path folder;
  private final SourceOpener opener;
  private final Writer reasons;
  private final Set<String> usedNames = new HashSet<>();
  private String currentUri = "";
  private RejectFile current = new RejectFile(OutputStream.nullOutputStream(), 0);
  private String currentName = "";

  public RejectsFolder(FileSystem fs, Path folder, SourceOpener opener) throws IOException {
    this.fs = fs;
    this.folder = folder;
    this.opener = opener;
    reasons = new BufferedWriter(new OutputStreamWriter(create("", REASONS), UTF_8));
  }

  /** Adds a record. Those of one file must come together. */
  public void add(Input input, InputHead head, long line, RejectedRecord record)
      throws IOException {
    if (!input.uri().equals(currentUri)) {
      current.close();
      currentUri = input.uri();
      current =
          head.source.keepRejects(
              opener,
              input,
              head,
              name ->
                  create(
                      input.folders().stream().map(part -> part + "/").collect(joining()), name));
    }
    current.add(record.raw);
    JsonObject reason = new JsonObject();
    reason.addProperty("file", input.shownName());
    reason.addProperty("line", line);
    reason.addProperty("reason", record.message);
    reason.addProperty("kind", record.reason);
    reason.addProperty("keptIn", currentName);
    reasons.write(reason + "\n");
  }

  private OutputStream create(String folders, String name) throws IOException {
    String unique = folders + name;
    for (int n = usedNames.size(); !usedNames.add(unique); n++) {
      unique = folders + n + "-" + name;
    }
    currentName = unique;
    // A checksum file beside it would make the mended file unreadable.
    FileSystem plain =
        fs instanceof ChecksumFileSystem ? ((ChecksumFileSystem) fs).getRawFileSystem() : fs;
    return plain.create(new Path(folder, new Path(null, null, "./" + unique)));
  }

  @Override
  public void close() throws IOException {
    try (reasons) {
      current.close();
    }
  }

  /**
   * Returns the paths, from a folder down, of the files that were written there; none for another
   * kind of folder. {@code namesForInput} stands in where a reason names only its input file.
   */
  public static Set<String> filesIn(
      FileSystem fs, Path folder, Function<String, List<String>> namesForInput) throws IOException {
    Set<String> names = new HashSet<>();
    if (fs.exists(new Path(folder, REASONS))) {
      names.add(REASONS);
      try (BufferedReader lines =
          new BufferedReader(new InputStreamReader(fs.open(new Path(folder, REASONS)), UTF_8))) {
        for (String line = lines.readLine();
            line != null && line.endsWith("}");
            line = lines.readLine()) {
          JsonObject reason = Json.read(line, JsonObject.class);
          names.addAll(
              reason.has("keptIn")
                  ? List.of(reason.get("keptIn").getAsString())
                  : namesForInput.apply(reason.get("file").getAsString()));
        }
      }
    }
    return names;
  }
}
