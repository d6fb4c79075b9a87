package io.saltload.load;

import io.saltload.build.Counts;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What a load did. */
public final class LoadResult extends Outcome {
  public @Nullable String loadId;
  public Counts counts = new Counts();
  public long cells;
  public boolean verified;
  public long superseded;
  public @Nullable Long removed;
  public @Nullable String rejects;
  public List<String> firstRejects = List.of();
  public List<String> timeFormats = List.of();
  public List<String> sampleKeys = List.of();

  LoadResult(TableName table) {
    super(table);
    List.of("plan", "presplit", "build", "commit", "verify")
        .forEach(step -> seconds.put(step, 0.0));
  }

  /** Takes the figures of a verified load from the ledger. */
  void show(Ledger.Entry entry) {
    LoadRecord.Detail detail = entry.detail();
    counts = entry.record.counts;
    cells = detail.evidence.cells();
    removed = entry.record.replaces == null ? null : Long.valueOf(entry.record.removed);
    rejects = entry.record.rejects;
    regions = detail.regions;
    timeline = detail.timeline;
  }
}
