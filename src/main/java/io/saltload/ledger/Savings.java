package io.saltload.ledger;

import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What a write set aside for an undo, before it changed any row. */
public final class Savings {
  /** HBase's time before the table was read. */
  public final long at;

  /** The folder of saved cells as a URI, unless the write displaced none. */
  final @Nullable String uri;

  public final long overwritten;

  public Savings(long at, @Nullable String uri, long overwritten) {
    this.at = at;
    this.uri = uri;
    this.overwritten = overwritten;
  }

  public Optional<Path> folder() {
    return Optional.ofNullable(uri).map(text -> new Path(URI.create(text)));
  }
}
