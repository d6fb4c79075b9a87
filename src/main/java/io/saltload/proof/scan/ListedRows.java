package io.saltload.proof.scan;

import io.saltload.internal.SeekingScanner;
import io.saltload.internal.layout.KeyRange;
import io.saltload.proof.receipt.RowCursor;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/**
 * Opens scans that give only the rows that some files list, at a cost that follows those and not
 * the table. It reads ahead in the files with cursors of its own.
 */
public final class ListedRows implements SeekingScanner.Fetcher, Closeable {
  /** Opens one of the lists. */
  public interface Opener {
    RowCursor open() throws IOException;
  }

  private final TableTask task;
  private final List<Opener> lists;
  private final List<RowCursor> ahead = new ArrayList<>();

  public ListedRows(TableTask task, Opener... lists) {
    this.task = task;
    this.lists = List.of(lists);
  }

  /** Takes scans in the order of their keys. The guide goes by the same lists. */
  public ResultScanner open(Scan scan, SeekingScanner.Guide guide) throws IOException {
    return SeekingScanner.open(task.table(), scan, guide, this);
  }

  @Override
  public List<byte[]> keysIn(byte[] start, byte[] end, int most) throws IOException {
    while (ahead.size() < lists.size()) {
      ahead.add(lists.get(ahead.size()).open());
    }
    List<byte[]> keys = new ArrayList<>();
    for (byte[] from = start;
        keys.size() < most;
        from = KeyRange.after(keys.get(keys.size() - 1))) {
      byte[] next = null;
      for (RowCursor list : ahead) {
        list.leapFrom(from);
        next = !list.ended() && (next == null || list.compareTo(next) < 0) ? list.key() : next;
      }
      if (next == null || new KeyRange(next, end).isEmpty()) {
        break;
      }
      keys.add(next);
    }
    return keys;
  }

  @Override
  public List<Result> get(List<Get> gets) throws IOException {
    task.heartbeat();
    return task.table().get(gets);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(ahead.toArray(Closeable[]::new));
  }
}
