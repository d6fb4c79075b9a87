package io.saltload.write.load;

import static java.util.stream.Collectors.toList;

import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;

/** What a load did. */
public final class LoadResult extends Outcome {
  public final LoadFigures figures;

  /** The ids of the later writes that overlap it. */
  public final List<String> laterWrites;

  /** Whether the table has been seen to hold the load, and nothing failed after that. */
  public final boolean verified;

  /** The files that it took records from, and those that it passed over. Held ones are neither. */
  public final int files;

  public final int filesSkipped;

  LoadResult(
      TableName table, Status status, Steps steps, LoadFigures figures, Set<String> siblings) {
    super(table, status, steps, figures.spread);
    this.figures = figures;
    laterWrites =
        figures.laterWrites.stream().filter(id -> !siblings.contains(id)).collect(toList());
    verified = figures.proved && failure == null;
    files = figures.files - figures.unchangedFiles;
    filesSkipped = Math.max(0, figures.listedFiles - files - figures.filesHeld.size());
  }
}
