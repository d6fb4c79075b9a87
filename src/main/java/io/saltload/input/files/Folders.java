package io.saltload.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** The {@code name=value} folders on a file's path, as Hive and Spark write them. */
public final class Folders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPE = Pattern.compile("(%\\p{XDigit}{2})++");

  /** Rejects keep their own folders, to which the work folder's path must not add. */
  private static final Pattern REJECTS = Pattern.compile("rejects-[0-9a-f]{8}");

  /** An export holds whole rows, to which the place where it lies must not add. */
  private static final Pattern EXPORTED = Pattern.compile("part-\\d+\\.saltload\\..+");

  private Folders() {}

  /** Returns them as they are spelled, the outermost first. */
  static List<String> on(Path file) {
    if (EXPORTED.matcher(file.getName()).matches()) {
      return List.of();
    }
    List<String> found = new ArrayList<>();
    for (Path folder = file.getParent();
        folder != null && !REJECTS.matcher(folder.getName()).matches();
        folder = folder.getParent()) {
      if (folder.getName().indexOf('=') > 0) {
        found.add(0, folder.getName());
      }
    }
    return found;
  }

  /** Returns each one's value by its name. Of two with one name, the inner counts. */
  public static Map<String, Optional<String>> of(Input input) {
    Map<String, Optional<String>> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String folder : input.folders()) {
      String[] parts = folder.split("=", 2);
      columns.put(
          decoded(parts[0]).strip(),
          parts[1].equals(NULL) ? Optional.empty() : Optional.of(decoded(parts[1])));
    }
    return columns;
  }

  /** Only the escapes, since a URL's decoder would also take a plus for a space. */
  private static String decoded(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            run -> Matcher.quoteReplacement(java.net.URLDecoder.decode(run.group(), UTF_8)));
  }
}
