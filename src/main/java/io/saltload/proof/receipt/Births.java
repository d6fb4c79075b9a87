package io.saltload.proof.receipt;

import io.saltload.internal.layout.KeyRange;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteRecord;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;

/**
 * Finds when a cell was first put, from which its TTL counts too. That is its timestamp, unless an
 * undo has put it back: then the undo's receipts tell.
 */
public final class Births {
  /**
   * By the timestamps of undos: their receipts, and their targets' timestamps, before which their
   * cells were born.
   */
  private final Map<Long, RowFiles> receipts = new HashMap<>();

  private final Map<Long, Long> targets = new HashMap<>();

  /** For the cells that these undos may have put back. */
  public Births(Ledger ledger, Predicate<WriteRecord> matters) throws IOException {
    for (WriteRecord undo : ledger.history().undos().values()) {
      if (matters.test(undo)) {
        targets.put(undo.timestamp, undo.undoes);
        ledger
            .digestOf(undo)
            .ifPresent(digest -> receipts.put(undo.timestamp, RowFiles.receiptsOf(undo, digest)));
      }
    }
  }

  public Stream<RowFiles> files() {
    return receipts.values().stream();
  }

  public Finder in(Configuration conf, KeyRange range) {
    return new Finder(conf, range);
  }

  /** To be asked in key order. */
  public final class Finder implements Closeable {
    private final Configuration conf;
    private final KeyRange range;
    private final Map<Long, RowFiles> unopened = new HashMap<>(receipts);
    private final Map<Long, SavedRows.Reader> open = new HashMap<>();

    private Finder(Configuration conf, KeyRange range) {
      this.conf = conf;
      this.range = range;
    }

    public long of(byte[] key, Cell cell) throws IOException {
      long timestamp = cell.getTimestamp();
      Long atTheLatest = targets.isEmpty() ? null : targets.get(timestamp);
      if (atTheLatest == null) {
        return timestamp;
      }
      try {
        RowFiles files = unopened.remove(timestamp);
        if (files != null) {
          open.put(timestamp, files.openValues(conf, range));
        }
        SavedRows.Reader restored = open.get(timestamp);
        int index =
            restored != null && restored.seek(key) ? restored.indexOf(Digests.column(cell)) : -1;
        return restored == null || index < 0 ? atTheLatest : restored.cell(index, atTheLatest).born;
      } catch (DamageException cleanedSince) {
        IOUtils.close(open.remove(timestamp));
        return atTheLatest;
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(open.values().toArray(Closeable[]::new));
    }
  }
}
