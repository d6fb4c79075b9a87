package io.saltload.input.files;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Printable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Expands files, folders and globs to a list of files, ordered by path. */
public final class InputFiles {
  /** What {@code hadoop fs -put} and {@code -cp} call a file until it is whole. */
  private static final String COPYING = "._COPYING_";

  /** Where Hadoop's, Hive's, Spark's and S3A's committers keep a job's files until it ends. */
  private static final Pattern STAGING =
      Pattern.compile("_temporary|\\.hive-staging.*|\\.spark-staging.*|__magic.*");

  private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^{}]*,[^{}]*)}");

  private final SortedMap<String, SourceFile> files = new TreeMap<>();
  private final List<String> missing = new ArrayList<>();
  private final List<String> barren = new ArrayList<>();
  private final List<String> hollow = new ArrayList<>();
  private final List<Path> namedMarkers = new ArrayList<>();
  private long bytes;
  private final Set<Path> globbedFolders = new HashSet<>();
  private final Set<Path> roots = new HashSet<>();
  private final SortedSet<String> unfinished = new TreeSet<>();

  public InputFiles(Configuration conf, List<String> inputs) throws IOException {
    for (String input : inputs) {
      Path path = path("--input", input);
      FileSystem fs = path.getFileSystem(conf);
      FileStatus[] matches = match(fs, path);
      if (matches.length == 0) {
        missing.add(input);
      }
      long bytesBefore = bytes;
      boolean found = false;
      for (FileStatus match : matches) {
        Path parent = match.getPath().getParent();
        if (!match.getPath().getName().equals(path.getName())
            && parent != null
            && (match.isFile() || isHidden(match))
            && globbedFolders.add(parent)) {
          noteIfUnfinished(parent, fs.listStatus(parent));
        }
        noteIfPartitioned(fs, match.isDirectory() ? match.getPath() : parent);
        boolean isNamed = match.getPath().getName().equals(path.getName());
        if (isNamed && match.isFile() && match.getLen() > 0 && isHidden(match)) {
          namedMarkers.add(match.getPath());
        }
        // A folder that the user names outright is meant, even if its name looks like a marker's.
        found |= add(fs, match, isNamed && match.isDirectory());
      }
      if (!found) {
        barren.add(input);
      } else {
        addMissingAlternatives(fs, input);
      }
      if (found && bytes == bytesBefore) {
        hollow.add(input);
      }
    }
  }

  /**
   * Each name in {@code {east,west}.csv} is a part of the delivery, unlike whatever a wildcard may
   * find.
   */
  private void addMissingAlternatives(FileSystem fs, String input) throws IOException {
    Matcher choice = ALTERNATIVES.matcher(input);
    if (choice.find() && !fs.exists(new Path(input))) {
      for (String name : choice.group(1).split(",", -1)) {
        String one = input.substring(0, choice.start()) + name + input.substring(choice.end());
        if (!one.substring(input.lastIndexOf('/', choice.start()) + 1).matches("[^/]*[*?\\[].*")
            && match(fs, new Path(one)).length == 0) {
          missing.add(one);
          barren.add(one);
        } else {
          addMissingAlternatives(fs, one);
        }
      }
    }
  }

  /** Parses the value of a path option. */
  public static Path path(String option, String text) {
    try {
      return new Path(text);
    } catch (IllegalArgumentException e) {
      throw badOptions(
          "%s %s is not a path that Hadoop accepts: %s",
          option, Printable.quote(text), e.getMessage());
    }
  }

  /** A real name such as {@code data[1].csv} wins over its reading as a glob. */
  private static FileStatus[] match(FileSystem fs, Path path) throws IOException {
    try {
      return new FileStatus[] {fs.getFileStatus(path)};
    } catch (FileNotFoundException notLiteral) {
      FileStatus[] matches = fs.globStatus(path);
      return matches == null ? new FileStatus[0] : matches;
    }
  }

  /** Returns whether there is a file to load at or under this path. */
  private boolean add(FileSystem fs, FileStatus status, boolean named) throws IOException {
    String name = status.getPath().getName();
    if (!named && isHidden(status)) {
      return false;
    }
    if (name.endsWith(COPYING)) {
      unfinished.add(SourceFile.shown(status.getPath()));
      return false;
    }
    if (!status.isDirectory()) {
      files.put(status.getPath().toString(), new SourceFile(status));
      bytes += status.getLen();
      return true;
    }
    boolean found = false;
    FileStatus[] children = fs.listStatus(status.getPath());
    noteIfUnfinished(status.getPath(), children);
    for (FileStatus child : children) {
      found |= add(fs, child, false);
    }
    return found;
  }

  private static boolean isHidden(FileStatus status) {
    String name = status.getPath().getName();
    return status.isDirectory()
        ? isHiddenFolder(name)
        : name.startsWith("_") || name.startsWith(".");
  }

  /** As in Spark, the folder of a column whose name starts with an underscore is not hidden. */
  public static boolean isHiddenFolder(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** A job's files may appear in its partitions one by one, while its marks lie above those. */
  private void noteIfPartitioned(FileSystem fs, @Nullable Path folder) throws IOException {
    if (folder == null || folder.getName().indexOf('=') <= 0 || !roots.add(folder.getParent())) {
      return;
    }
    if (!fs.exists(new Path(folder, "_SUCCESS"))) {
      noteIfUnfinished(folder.getParent(), fs.listStatus(folder.getParent()));
    }
    noteIfPartitioned(fs, folder.getParent());
  }

  private void noteIfUnfinished(Path folder, FileStatus[] children) {
    List<String> names =
        Arrays.stream(children).map(child -> child.getPath().getName()).collect(toList());
    if (!names.contains("_SUCCESS")) {
      names.stream()
          .filter(STAGING.asMatchPredicate())
          .findFirst()
          .ifPresent(name -> unfinished.add(SourceFile.shown(new Path(folder, name))));
    }
  }

  public List<SourceFile> files() {
    return List.copyOf(files.values());
  }

  /**
   * Returns a file that was named outright and is passed over for its name, though it ends as one
   * that is listed. A shell's {@code *} names true markers too.
   */
  public Optional<String> mistakenForMarker() {
    return namedMarkers.stream()
        .filter(
            marker -> {
              String extension = FilenameUtils.getExtension(marker.getName());
              return !extension.isEmpty()
                  && files.keySet().stream().anyMatch(file -> file.endsWith("." + extension));
            })
        .map(SourceFile::shown)
        .findFirst();
  }

  /** Returns the inputs, and the names in their braces, that matched nothing. */
  public List<String> missing() {
    return missing;
  }

  /** Returns the inputs that gave no file: the missing ones, and empty folders. */
  public List<String> barren() {
    return barren;
  }

  /** Returns the inputs whose files have no byte, as a failed transfer leaves them. */
  public List<String> hollow() {
    return hollow;
  }

  /** Returns the files and folders which show that a copy or a job has not ended. */
  public List<String> unfinished() {
    return List.copyOf(unfinished);
  }
}
