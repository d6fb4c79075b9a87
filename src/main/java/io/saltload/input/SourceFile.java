package io.saltload.input;

import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;

/** An input file as it was when listed, or a table that stands in for one. */
public final class SourceFile {
  private static final String TABLE = "hbase:/";

  public final String uri;
  public final long length;
  public final long modified;

  SourceFile(FileStatus status) {
    uri = status.getPath().toUri().toString();
    length = status.getLen();
    modified = status.getModificationTime();
  }

  /** A table's length is its number of regions. */
  SourceFile(TableName table, int regions) {
    uri = TABLE + table.getNameAsString();
    length = regions;
    modified = 0;
  }

  public Optional<TableName> table() {
    return uri.startsWith(TABLE)
        ? Optional.of(TableName.valueOf(uri.substring(TABLE.length())))
        : Optional.empty();
  }

  public Path path() {
    return new Path(URI.create(uri));
  }

  /** Returns the path as a user would type it. */
  public String shownPath() {
    return table().map(name -> "table " + name).orElseGet(() -> shown(path()));
  }

  public static String shown(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  /** Returns what changes whenever the file does. Nothing shows that of a table. */
  public String fingerprint() {
    return table().isPresent() ? uri : uri + " " + length + " " + modified;
  }
}
