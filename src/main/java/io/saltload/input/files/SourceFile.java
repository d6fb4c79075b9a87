package io.saltload.input.files;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Input;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** An input file as it was when listed. */
public final class SourceFile implements Input {

  public final String uri;
  public final long length;
  public final long modified;

  SourceFile(FileStatus status) {
    uri = status.getPath().toUri().toString();
    length = status.getLen();
    modified = status.getModificationTime();
  }

  @Override
  public String uri() {
    return uri;
  }

  @Override
  public long extent() {
    return length;
  }

  @Override
  public List<String> folders() {
    return Folders.on(path());
  }

  public static List<SourceFile> among(Collection<Input> inputs) {
    return inputs.stream()
        .filter(SourceFile.class::isInstance)
        .map(SourceFile.class::cast)
        .collect(toList());
  }

  public Path path() {
    return new Path(URI.create(uri));
  }

  /** Returns the path as a user would type it. */
  @Override
  public String shownName() {
    return shown(path());
  }

  public static String shown(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  /**
   * Returns its fingerprint in one spelling. Hadoop gives a glob's matches {@code file:/}, and
   * other files {@code file:///}.
   */
  public String state() {
    return path() + " " + length + " " + modified;
  }

  /** Returns what changes whenever the file does. */
  @Override
  public String fingerprint() {
    return uri + " " + length + " " + modified;
  }
}
