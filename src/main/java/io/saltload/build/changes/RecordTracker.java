package io.saltload.build.changes;

import static java.util.Objects.requireNonNull;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Task;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.RecordList;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Merges a reducer's rows with the lists of earlier loads, and writes this load's list. */
public final class RecordTracker implements Closeable {
  /** Takes the records to withdraw, in key order. */
  public interface Withdrawals {
    void add(byte[] key, RecordList.Entry record) throws IOException;
  }

  /** Walks the rows that an earlier load has withdrawn. */
  private static final class Withdrawn {
    private final RowCursor cleared;
    private final RowCursor put;

    Withdrawn(RowCursor cleared, RowCursor put) {
      this.cleared = cleared;
      this.put = put;
    }

    boolean has(byte[] key) throws IOException {
      return cleared.seek(key) && cleared.cells() > 0 && !put.seek(key);
    }
  }

  private final Comparison comparison;

  private final long timestamp;
  private final RecordList.Writer list;
  private final Withdrawals withdrawals;
  private final Differences differences;
  private final ReturnFinder returns;
  private final Task task;
  private final PriorityQueue<Map.Entry<Long, RecordList.Reader>> earlier =
      new PriorityQueue<>((a, b) -> a.getValue().compareTo(b.getValue().key()));
  private final Map<Long, Withdrawn> withdrawnEarlier = new HashMap<>();
  private final List<Closeable> opened = new ArrayList<>();

  /** The current key, and by file what the earlier lists have for it. */
  private byte[] key = {};

  private final Map<Integer, Map.Entry<Comparison.Use, RecordList.Entry>> listed = new TreeMap<>();
  private final Map<Integer, RecordList.Entry> inOriginal = new TreeMap<>();

  public RecordTracker(
      Comparison comparison,
      long timestamp,
      Task task,
      RecordList.Writer list,
      Withdrawals withdrawals,
      ReturnFinder returns,
      Differences differences) {
    this.comparison = comparison;
    this.timestamp = timestamp;
    this.task = task;
    this.list = list;
    this.withdrawals = withdrawals;
    this.returns = returns;
    this.differences = differences;
    opened.add(list);
    opened.add(returns);
  }

  public void open(KeyRange range) throws IOException {
    for (Map.Entry<Long, Comparison.Withdrawal> files : comparison.withdrawals.entrySet()) {
      try {
        RowCursor cleared = files.getValue().clears.openClears(task.conf(), range);
        opened.add(cleared);
        RowCursor put = files.getValue().receipts.open(task.conf(), range);
        opened.add(put);
        withdrawnEarlier.put(files.getKey(), new Withdrawn(cleared, put));
      } catch (DamageException e) {
        differences.damagedLists.add(files.getKey());
      }
    }
    for (Map.Entry<Long, RowFiles> files : comparison.lists.entrySet()) {
      try {
        RecordList.Reader reader = files.getValue().openRecords(task.conf(), range);
        opened.add(reader);
        if (!reader.ended()) {
          earlier.add(Map.entry(files.getKey(), reader));
        }
      } catch (DamageException e) {
        differences.damagedLists.add(files.getKey());
      }
    }
  }

  /**
   * Moves on to a key that some file has, or with null to the end. The listed records before it are
   * missing.
   */
  public void reach(byte @Nullable [] next) throws IOException {
    // A record that has moved to another file is not missing.
    settle(false);
    while (!earlier.isEmpty()
        && (next == null || earlier.element().getValue().compareTo(next) < 0)) {
      task.heartbeat();
      gather(earlier.element().getValue().key());
      settle(true);
    }
    if (next != null) {
      gather(next);
    } else {
      returns.flush();
    }
  }

  private void gather(byte[] next) throws IOException {
    key = next;

    while (!earlier.isEmpty() && earlier.element().getValue().compareTo(key) == 0) {
      Map.Entry<Long, RecordList.Reader> load = earlier.remove();
      RecordList.Reader reader = load.getValue();
      RecordList.Entry record = comparison.afterUndos(reader.entry);
      Map<Integer, List<Comparison.Use>> uses = requireNonNull(comparison.uses.get(load.getKey()));
      for (Comparison.Use use : uses.getOrDefault(reader.file, List.of())) {
        if (record != null && use.ownSpan == null && use.window.contains(record.millis)) {
          inOriginal.merge(use.file, record, RecordTracker::later);
        }
        if (record != null
            && use.window.contains(record.millis)
            && outranks(use, record, listed.get(use.file))
            && !(use.file == Comparison.ELSEWHERE && record.isLost)) {
          listed.put(use.file, Map.entry(use, record));
        }
      }
      try {
        reader.advance();
        if (!reader.ended()) {
          earlier.add(load);
        }
      } catch (DamageException e) {
        differences.damagedLists.add(load.getKey());
      }
    }
  }

  /**
   * A file's own earlier record counts before its original's. Under a template, two of its windows
   * may have had one key.
   */
  private static boolean outranks(
      Comparison.Use use,
      RecordList.Entry record,
      Map.@Nullable Entry<Comparison.Use, RecordList.Entry> other) {
    return other == null
        || (use.ownSpan != null
            && (other.getKey().ownSpan == null || record.last >= other.getValue().last));
  }

  private static RecordList.Entry later(RecordList.Entry one, RecordList.Entry other) {
    return one.last >= other.last ? one : other;
  }

  /** Lists a file's row of the current key, and returns whether an earlier load has taken it. */
  public boolean isKnown(int file, byte[] row, long hash) throws IOException {
    long millis = RowBytes.millis(row);
    Map.Entry<Comparison.Use, RecordList.Entry> found = listed.remove(file);
    RecordList.Entry before = found == null ? null : found.getValue();
    boolean isOwn = found != null && found.getKey().ownSpan != null;
    RecordList.Entry inOther = takeFromOriginal(file, hash, millis);
    long taken = takenBy(file, millis);
    if (!isOwn && inOther == null && taken == timestamp) {
      inOther = returns.find(file, key, row, hash, before != null);
    }
    long last = inOther != null ? inOther.last : taken;
    if (before != null && before.isOf(hash, millis)) {
      last = before.last;
    } else if (before != null && before.last >= last && (isOwn || inOther == null)) {
      last = timestamp;
    }
    last = isWithdrawnAfter(last) ? timestamp : last;
    if (!isOwn && inOther != null && last != timestamp) {
      returns.passOver(file, key, row, last);
    }
    long first = before != null ? before.first : inOther != null ? inOther.first : last;
    if (first != timestamp) {
      differences.oldest.merge(file, first, Math::min);
    }
    list.add(key, file, new RecordList.Entry(hash, millis, first, last, false));
    return last != timestamp;
  }

  /**
   * Returns the original's record if it is this one. Any other stays, as one that the file lacks.
   */
  private RecordList.@Nullable Entry takeFromOriginal(int file, long hash, long millis) {
    RecordList.Entry copied = inOriginal.get(file);
    return copied != null && copied.isOf(hash, millis) ? inOriginal.remove(file) : null;
  }

  private boolean isWithdrawnAfter(long written) throws IOException {
    for (Map.Entry<Long, Withdrawn> load : withdrawnEarlier.entrySet()) {
      try {
        if (load.getKey() > written
            && !differences.damagedLists.contains(load.getKey())
            && load.getValue().has(key)) {
          return true;
        }
      } catch (DamageException e) {
        differences.damagedLists.add(load.getKey());
      }
    }
    return false;
  }

  private long takenBy(int file, long millis) {
    for (Map.Entry<Long, List<TimeWindow>> load :
        comparison.taken.getOrDefault(file, Map.of()).entrySet()) {
      if (load.getValue().stream().anyMatch(window -> window.contains(millis))) {
        return load.getKey();
      }
    }
    return timestamp;
  }

  /**
   * Deals with the listed records that their files no longer have. One whose row stays is listed
   * again, so that it is known if it returns: while it lies among the file's times, and else once,
   * as a file that moves on would gather them for ever.
   */
  private void settle(boolean isMissing) throws IOException {
    RecordList.Entry withdrawn = null;
    for (Map.Entry<Comparison.Use, RecordList.Entry> left : listed.values()) {
      Comparison.Use use = left.getKey();
      RecordList.Entry record = left.getValue();
      if (use.ownSpan == null) {
        continue;
      }
      if (isMissing && !record.isLost) {
        differences.missingFrom(use.file).add(1, record.time());
      }
      if (isMissing
          && !record.isLost
          && comparison.withdrawing.contains(use.file)
          && !listed.containsKey(Comparison.ELSEWHERE)) {
        withdrawn = withdrawn == null || record.last > withdrawn.last ? record : withdrawn;
      } else if (!record.isLost || use.ownSpan.isEmpty() || record.millis >= use.ownSpan.from()) {
        list.add(
            key,
            use.file,
            new RecordList.Entry(record.hash, record.millis, record.first, record.last, true));
      }
    }
    listed.clear();
    inOriginal.forEach(
        (file, record) -> {
          if (!record.isLost) {
            differences.returns.note(file, Returns.Sign.EDITED, record.millis, record.last);
          }
        });
    inOriginal.clear();
    if (withdrawn != null) {
      withdrawals.add(key, withdrawn);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(opened.toArray(Closeable[]::new));
  }
}
