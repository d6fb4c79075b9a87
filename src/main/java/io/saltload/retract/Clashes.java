package io.saltload.retract;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.Json;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Receipts;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanJobs;
import io.saltload.proof.ScanMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The job that finds which other writes have touched the same cells as one. It reads no table. */
public final class Clashes {
  /** Another write: its cells if those are known, and else the rows that it may have changed. */
  public static final class Rival {
    private final long timestamp;
    private final @Nullable LoadDigest written;
    private final RowScope extent;

    public Rival(long timestamp, @Nullable LoadDigest written, RowScope extent) {
      this.timestamp = timestamp;
      this.written =
          written == null ? null : new LoadDigest(written.folder(), List.of(), written.partitions);
      this.extent = extent;
    }
  }

  private final KeyFormat format;
  private final Footprint footprint;
  private final List<Rival> rivals;

  private Clashes(KeyFormat format, Footprint footprint, List<Rival> rivals) {
    this.format = format;
    this.footprint = footprint;
    this.rivals = rivals;
  }

  /** Returns the timestamps of the rivals that have. */
  public static Set<Long> find(ScanJobs scans, Footprint footprint, List<Rival> rivals)
      throws IOException {
    Set<Long> found = new HashSet<>();
    if (!rivals.isEmpty()) {
      scans.run(
          "find later writes",
          ClashMapper.class,
          new Clashes(scans.format, footprint, rivals),
          footprint.tasks(scans),
          Long[].class,
          some -> found.addAll(Arrays.asList(some)),
          null);
    }
    return found;
  }

  /** Takes the rivals one by one, so that it holds few files open. */
  public static final class ClashMapper extends ScanMapper {
    private final Set<Long> found = new HashSet<>();

    @Override
    protected Object report() {
      return found;
    }

    @Override
    protected void process(ScanItem item, Configuration conf)
        throws IOException, InterruptedException {
      Clashes spec = Json.stored(conf, Clashes.class);
      for (Rival rival : spec.rivals) {
        try (Footprint.Cursor own = spec.footprint.open(conf, item);
            Receipts.Reader theirs =
                rival.written == null ? null : rival.written.openReceipts(conf, item.bounds)) {
          for (; !own.ended() && !found.contains(rival.timestamp); own.advance()) {
            showLife();
            if (theirs == null
                ? rival.extent.contains(spec.format, own.key())
                : shareCell(own, theirs)) {
              found.add(rival.timestamp);
            }
          }
        }
      }
    }

    private static boolean shareCell(Footprint.Cursor own, Receipts.Reader theirs)
        throws IOException {
      return theirs.leapFrom(own.key()) == null
          && own.cells.keySet().stream().anyMatch(column -> theirs.indexOf(column) >= 0);
    }
  }
}
