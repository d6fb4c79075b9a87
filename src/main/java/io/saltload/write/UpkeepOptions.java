package io.saltload.write;

import io.saltload.internal.key.TimeWindow;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user said about a delete, an undo or a clean. */
public final class UpkeepOptions {
  public final TableOptions table;
  public @Nullable String workDir;
  public boolean dryRun;
  public @Nullable Duration olderThan;

  /** For an undo. */
  public String loadId = "";

  /** For a delete. */
  public TimeWindow window = TimeWindow.ALL;

  public List<String> idValues = List.of();
  public List<String> where = List.of();
  public Safeguards safeguards = Safeguards.DEFAULT;

  public UpkeepOptions(TableOptions table) {
    this.table = table;
  }
}
