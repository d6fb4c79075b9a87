package io.saltload.source;

import java.net.URI;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** An input file as it was when listed. */
public final class SourceFile {
  public final String uri;
  public final long length;
  public final long modified;

  SourceFile(FileStatus status) {
    uri = status.getPath().toUri().toString();
    length = status.getLen();
    modified = status.getModificationTime();
  }

  public Path path() {
    return new Path(URI.create(uri));
  }

  /** Returns the path as a user would type it. */
  public String shownPath() {
    return shown(path());
  }

  public static String shown(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  /** Returns what changes whenever the file does. */
  public String fingerprint() {
    return uri + " " + length + " " + modified;
  }
}
