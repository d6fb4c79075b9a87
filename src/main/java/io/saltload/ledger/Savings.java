package io.saltload.ledger;

import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What a write set aside for an undo, before it changed any row. Stored in its record. */
public final class Savings {
  /** HBase's time before the table was read. */
  public final long at;

  /**
   * The stored rows that it changed, removed, or gave another column. No earlier release noted the
   * last two.
   */
  public final long overwritten;

  public final long removed;
  public final long widened;

  /** The folder of saved cells as a URI, unless the write displaced none. */
  private final @Nullable String uri;

  /** What that folder must hold. Release 0.1 recorded neither. */
  public final @Nullable Long cells;

  public final @Nullable Long indexChecksum;

  /** For a write that displaced no cell. */
  public Savings(long at, long widened) {
    this.at = at;
    overwritten = 0;
    removed = 0;
    this.widened = widened;
    uri = null;
    cells = null;
    indexChecksum = null;
  }

  public Savings(
      long at,
      long overwritten,
      long removed,
      long widened,
      Path folder,
      long cells,
      long indexChecksum) {
    this.at = at;
    this.overwritten = overwritten;
    this.removed = removed;
    this.widened = widened;
    uri = folder.toUri().toString();
    this.cells = cells;
    this.indexChecksum = indexChecksum;
  }

  public Optional<Path> folder() {
    return Optional.ofNullable(uri).map(text -> new Path(URI.create(text)));
  }
}
