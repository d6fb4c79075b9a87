package io.saltload.retract;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.ScanJobs;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The jobs that take a write back. HBase cannot lift a delete marker, so the earlier values are
 * written anew, at the undo's own timestamp. Each job is safe to repeat.
 */
public final class Restoration {
  /** How the table differs from what it was before the write. */
  public static final class Difference {
    /** The rows that an undo changes or brings back. */
    public long restored;

    /** The rows that only the write made. */
    public long removed;

    /** The cells that other clients have put since, which stay. */
    public long kept;

    /** The qualifiers of the saved cells whose type has changed since. */
    public final Set<String> retyped = new TreeSet<>();

    private void add(Difference other) {
      restored += other.restored;
      removed += other.removed;
      kept += other.kept;
      retyped.addAll(other.retyped);
    }
  }

  /** The write that is taken back. */
  public static final class Target {
    final Footprint footprint;
    final long timestamp;

    /** Whether a driver may still be putting its cells. */
    final boolean unverified;

    /** The timestamps of earlier undos, which may have written its cells anew. */
    final Set<Long> undos;

    final ColumnTypes typesThen;
    final ColumnTypes typesNow;

    public Target(
        Footprint footprint,
        long timestamp,
        boolean unverified,
        Set<Long> undos,
        ColumnTypes typesThen,
        ColumnTypes typesNow) {
      this.footprint = footprint;
      this.timestamp = timestamp;
      this.unverified = unverified;
      this.undos = undos;
      this.typesThen = typesThen;
      this.typesNow = typesNow;
    }
  }

  final KeyFormat format;
  final Target target;
  final long timestamp;
  final boolean writes;

  /** The rows that writes after the undo have deleted. */
  final List<RowScope> withdrawn;

  private Restoration(
      KeyFormat format, Target target, long timestamp, boolean writes, List<RowScope> withdrawn) {
    this.format = format;
    this.target = target;
    this.timestamp = timestamp;
    this.writes = writes;
    this.withdrawn = withdrawn;
  }

  /** Returns what an undo with this timestamp has yet to change. It reads every saved cell. */
  public static Difference compare(
      ScanJobs scans, Target target, long timestamp, List<RowScope> withdrawn) throws IOException {
    return new Restoration(scans.format, target, timestamp, false, withdrawn).run(scans);
  }

  public static void apply(ScanJobs scans, Target target, long timestamp) throws IOException {
    new Restoration(scans.format, target, timestamp, true, List.of()).run(scans);
  }

  private Difference run(ScanJobs scans) throws IOException {
    Difference difference = new Difference();
    scans.run(
        "undo",
        RestoreMapper.class,
        this,
        target.footprint.tasks(scans),
        Difference.class,
        difference::add,
        null);
    return difference;
  }
}
