package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableTask;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * The single cells that the loads after one write have cleared, which account for some that it
 * lacks.
 */
final class LaterCellClears {
  /** By the timestamps of those loads. */
  private final Map<Long, RowFiles> lists = new TreeMap<>();

  private final Map<Long, TimeWindow> spans = new TreeMap<>();
  private final transient List<TimeWindow> withdrawals = new ArrayList<>();

  LaterCellClears(Ledger ledger, List<WriteRecord> loads) throws IOException {
    for (WriteRecord load : loads) {
      TimeWindow span = requireNonNull(load.span);
      lists.put(load.timestamp, RowFiles.clearsOf(load, ledger));
      spans.put(load.timestamp, span);
      if (load.withdraws) {
        withdrawals.add(span);
      }
    }
  }

  Set<Long> timestamps() {
    return lists.keySet();
  }

  Stream<RowFiles> files() {
    return lists.values().stream();
  }

  /** Returns whether a row may have gone whole. Only the driver can ask. */
  boolean mayHaveWithdrawn(KeyFormat format, byte[] key) {
    return withdrawals.stream().anyMatch(span -> span.mayHold(format, key));
  }

  Finder in(TableTask task, KeyRange range) {
    return new Finder(task, range);
  }

  /** To be asked in key order. It opens a list only when a cell of its times is missing. */
  final class Finder implements Closeable {
    private final TableTask task;
    private final KeyRange range;
    private final Map<Long, RowCursor> open = new HashMap<>();

    private Finder(TableTask task, KeyRange range) {
      this.task = task;
      this.range = range;
    }

    boolean has(byte[] key, long column) throws IOException {

      for (Map.Entry<Long, RowFiles> list : lists.entrySet()) {
        if (requireNonNull(spans.get(list.getKey())).mayHold(task.format, key)) {
          RowCursor listed = open.get(list.getKey());
          if (listed == null) {
            listed = list.getValue().openClears(task.conf, range);
            open.put(list.getKey(), listed);
          }
          if (listed.seek(key) && listed.indexOf(column) >= 0) {
            return true;
          }
        }
      }
      return false;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(open.values().toArray(Closeable[]::new));
    }
  }
}
