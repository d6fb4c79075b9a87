package io.saltload.write;

import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** What a load did. */
public final class LoadResult extends Outcome {
  public final LoadFigures figures;
  public final List<String> timeFormats;

  /** The ids of the later writes that overlap it. */
  public final List<String> laterWrites;

  /** Whether the table has been seen to hold the load, and nothing failed after that. */
  public final boolean verified;

  /** How many of the input's files it took, and how many it passed over. */
  public final int files;

  public final int filesSkipped;

  LoadResult(
      TableName table,
      Ending ending,
      Steps steps,
      LoadFigures figures,
      List<String> timeFormats,
      List<String> laterWrites,
      boolean verified,
      int files,
      int filesSkipped) {
    super(table, ending, steps, figures.spread);
    this.figures = figures;
    this.timeFormats = timeFormats;
    this.laterWrites = laterWrites;
    this.verified = verified;
    this.files = files;
    this.filesSkipped = filesSkipped;
  }
}
