package io.saltload.retract;

import io.saltload.internal.SeekingScanner;
import io.saltload.job.Json;
import io.saltload.proof.Digests;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.jspecify.annotations.Nullable;

/** Compares each row that a write touched with what it was before, and may make it that again. */
public final class RestoreMapper extends ScanMapper {
  private final Restoration.Difference difference = new Restoration.Difference();
  private Restoration spec;
  private Restoration.Target target;
  private Set<byte[]> unsettledFamilies = Set.of();
  private boolean retyped;

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    spec = Json.stored(context.getConfiguration(), Restoration.class);
    target = spec.target;
    retyped = !target.typesThen.equals(target.typesNow);
    if (spec.writes && target.unverified) {
      unsettledFamilies = table.getDescriptor().getColumnFamilyNames();
    }
  }

  @Override
  protected Object report() {
    return difference;
  }

  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    try (Footprint.Cursor due = target.footprint.open(conf, item)) {
      if (!due.ended()) {
        scan(
            item,
            scan ->
                SeekingScanner.open(
                    table::getScanner, scan.withStartRow(due.key()), key -> leapFrom(key, due)),
            row -> settle(due, row.rawCells()));
      }
      while (!due.ended()) {
        settle(due, new Cell[0]);
      }
    }
  }

  /** The touched rows that sort before a row of the table are not in it. */
  private byte @Nullable [] leapFrom(byte[] key, Footprint.Cursor due) throws IOException {
    while (!due.ended() && Arrays.compareUnsigned(due.key(), key) < 0) {
      settle(due, new Cell[0]);
    }
    return due.ended() ? new byte[0] : Arrays.equals(due.key(), key) ? null : due.key();
  }

  private void settle(Footprint.Cursor due, Cell[] cells) throws IOException {
    showLife();
    if (spec.withdrawn.stream().noneMatch(scope -> scope.contains(spec.format, due.key()))) {
      restore(due, cells);
    }
    due.advance();
  }

  private void restore(Footprint.Cursor due, Cell[] cells) throws IOException {
    Map<Long, Cell> found = new HashMap<>();
    Arrays.stream(cells).forEach(cell -> found.put(Digests.column(cell), cell));
    Put put = new Put(due.key(), spec.timestamp);
    Delete delete = new Delete(due.key());
    boolean differs = false;
    for (Map.Entry<Long, Footprint.Touched> entry : due.cells.entrySet()) {
      Footprint.Touched touched = entry.getValue();
      Cell now = found.get(entry.getKey());
      if (now != null && isAnothers(now, due, touched)) {
        difference.kept +=
            now.getTimestamp() < spec.timestamp && !target.undos.contains(now.getTimestamp())
                ? 1
                : 0;
      } else if (touched.column != null) {
        // Also a cell that is still right: the write's own driver may yet delete the old one.
        put.addColumn(
            touched.column.familyBytes(), touched.column.qualifierBytes(), touched.before);
        differs |= now == null || !CellUtil.matchingValue(now, touched.before);
        noteType(touched.column.qualifier());
      } else if (now != null) {
        delete.addColumns(CellUtil.cloneFamily(now), CellUtil.cloneQualifier(now), spec.timestamp);
        differs = true;
      }
    }
    boolean vanishes = put.isEmpty() && delete.size() == cells.length;
    difference.removed += differs && vanishes ? 1 : 0;
    difference.restored += differs && !vanishes ? 1 : 0;
    if (spec.writes) {
      unsettledFamilies.forEach(family -> delete.addFamilyVersion(family, target.timestamp));
      // A delete that names no cell would take the whole row.
      for (Mutation change : List.of(put, delete)) {
        if (!change.isEmpty()) {
          send(change);
        }
      }
    }
  }

  /** A cell that is newer than the write is still its own if an undo has put its value back. */
  private boolean isAnothers(Cell now, Footprint.Cursor due, Footprint.Touched touched) {
    return now.getTimestamp() > target.timestamp
        && now.getTimestamp() != spec.timestamp
        && !(now.getTimestamp() < spec.timestamp
            && target.undos.contains(now.getTimestamp())
            && due.wrote(touched, now));
  }

  private void noteType(String qualifier) {
    if (retyped && target.typesThen.of(qualifier) != target.typesNow.of(qualifier)) {
      difference.retyped.add(qualifier);
    }
  }
}
