package io.saltload.input;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.key.ByteText;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Expands files, folders and globs to a list of files, ordered by path. */
public final class InputFiles {
  private final SortedMap<String, SourceFile> files = new TreeMap<>();
  private final List<String> missing = new ArrayList<>();

  public InputFiles(Configuration conf, List<String> inputs) throws IOException {
    for (String input : inputs) {
      Path path = path("--input", input);
      FileSystem fs = path.getFileSystem(conf);
      FileStatus[] matches = match(fs, path);
      if (matches.length == 0) {
        missing.add(input);
      }
      for (FileStatus match : matches) {
        // A folder that the user names outright is meant, even if its name looks like a marker's.
        add(fs, match, match.isDirectory() && match.getPath().getName().equals(path.getName()));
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
          option, ByteText.quote(text), e.getMessage());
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

  private void add(FileSystem fs, FileStatus status, boolean named) throws IOException {
    String name = status.getPath().getName();
    if (!named && (name.startsWith("_") || name.startsWith("."))) {
      return;
    }
    if (status.isDirectory()) {
      for (FileStatus child : fs.listStatus(status.getPath())) {
        add(fs, child, false);
      }
    } else {
      files.put(status.getPath().toString(), new SourceFile(status));
    }
  }

  public List<SourceFile> files() {
    return List.copyOf(files.values());
  }

  /** Returns the inputs that matched nothing. */
  public List<String> missing() {
    return missing;
  }

  public List<String> fingerprints() {
    return files.values().stream().map(SourceFile::fingerprint).collect(toList());
  }
}
