package io.saltload.retract;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.RangeProbe;
import io.saltload.proof.ScanJobs;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The job that counts, and may save, what a write is about to overwrite or delete. */
public final class Saving {
  final KeyFormat format;
  final long timestamp;

  /** The write's own cells, unless it is a delete. */
  final @Nullable LoadDigest digest;

  /** Where it deletes all that is older, unless it is a plain load. */
  final @Nullable RowScope removes;

  final boolean keeps;

  private Saving(
      KeyFormat format,
      long timestamp,
      @Nullable LoadDigest digest,
      @Nullable RowScope removes,
      boolean keeps) {
    this.format = format;
    this.timestamp = timestamp;
    this.digest = digest;
    this.removes = removes;
    this.keeps = keeps;
  }

  /** Saves the cells in {@code folder}, if that is given and there are any. */
  public static Loss run(
      ScanJobs scans,
      TableLayout layout,
      long timestamp,
      @Nullable LoadDigest digest,
      @Nullable RowScope removes,
      @Nullable Path folder)
      throws IOException {
    List<KeyRange> ranges =
        removes != null ? removes.ranges(layout.keys()) : requireNonNull(digest).ranges();
    Loss loss = new Loss();
    if (RangeProbe.findsNoRow(scans, ranges)) {
      return loss;
    }
    SplitPlan parts = removes != null ? scans.regions().plan() : requireNonNull(digest).partitions;
    scans.run(
        "save",
        SaveMapper.class,
        new Saving(layout.keys().format(), timestamp, digest, removes, folder != null),
        scans.byParts(parts, ranges),
        Loss.class,
        loss::add,
        folder);
    if (folder != null && loss.savedAny()) {
      new SavedCells(
              folder,
              parts,
              loss.filled,
              SavedCells.idColumnsOf(layout),
              layout.cells().types().toString())
          .writeIndex(scans.cluster.conf);
    }
    return loss;
  }
}
