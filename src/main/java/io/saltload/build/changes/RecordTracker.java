package io.saltload.build.changes;

import static java.util.Objects.requireNonNull;

import io.saltload.build.rows.BareHash;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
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
  private final Contest contest;
  private final BareHash bareHash;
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

  /** The records that this build's files have for it. */
  private final List<Arrival> arrivals = new ArrayList<>();

  /** Other files spare the key from withdrawal, unless it was written after this timestamp. */
  private long keptUpTo;

  public RecordTracker(
      Comparison comparison,
      long timestamp,
      Task task,
      RecordList.Writer list,
      Withdrawals withdrawals,
      RowRules rules,
      ReturnFinder returns,
      Differences differences) {
    contest = new Contest(rules, timestamp, this::hasComeBefore, this::entryOf);
    bareHash = new BareHash(rules);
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
        if (record != null && use.window.contains(record.millis)) {
          note(use, record);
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

  private void note(Comparison.Use use, RecordList.Entry record) {
    if (use.file == Comparison.ELSEWHERE) {
      keptUpTo = record.isLost ? keptUpTo : Long.MAX_VALUE;
    } else if (use.file == Comparison.OUTSIDE) {
      keptUpTo = record.isLost ? keptUpTo : Math.max(keptUpTo, record.last);
    } else {
      if (use.ownSpan == null) {
        inOriginal.merge(use.file, record, EarlierRecords::later);
      }
      if (outranks(use, record, listed.get(use.file))) {
        listed.put(use.file, Map.entry(use, record));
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

  /**
   * Takes a file's row of the current key.
   *
   * @param isOneOfSeveral whether the file has other values for the key too
   */
  public void offer(int file, byte[] row, long hash, boolean isOneOfSeveral) {
    arrivals.add(new Arrival(file, key, row, hash, bareHash.of(row, hash)));
    RecordList.Entry copied = inOriginal.get(file);
    if (isOneOfSeveral && copied != null && !copied.isOf(hash, RowBytes.millis(row))) {
      // A log that has grown by an update has not edited its original.
      inOriginal.remove(file);
    }
  }

  /**
   * Lists the rows that have been offered, and returns for each whether an earlier load has taken
   * it.
   */
  public boolean[] listOffers() throws IOException {
    RecordList.Entry[] entries = contest.decide(arrivals);
    boolean[] known = new boolean[entries.length];
    for (int i = 0; i < entries.length; i++) {
      known[i] = entries[i].last != timestamp;
      list.add(key, arrivals.get(i).file, entries[i]);
    }
    arrivals.clear();
    return known;
  }

  private boolean hasComeBefore(Arrival record) throws IOException {
    Map.Entry<Comparison.Use, RecordList.Entry> found = listed.get(record.file);
    if (found != null && found.getKey().ownSpan != null) {
      return found.getValue().isOf(record.hash, record.millis);
    }
    return takenBy(record.file, record.millis) != timestamp || returns.isListed(record);
  }

  private RecordList.Entry entryOf(Arrival record) throws IOException {
    int file = record.file;
    Map.Entry<Comparison.Use, RecordList.Entry> found = listed.remove(file);
    RecordList.Entry before = found == null ? null : found.getValue();
    boolean isOwn = found != null && found.getKey().ownSpan != null;
    RecordList.Entry inOther = takeFromOriginal(record);
    boolean changesBack = !isOwn && inOther != null && returns.changesBack(record, inOther);
    long taken = takenBy(file, record.millis);
    if (!isOwn && inOther == null && taken == timestamp) {
      inOther = returns.find(record, before != null);
    }
    long last = inOther != null ? inOther.last : taken;
    if (before != null && before.isOf(record.hash, record.millis)) {
      last = before.last;
    } else if (before != null && before.last >= last && (isOwn || inOther == null)) {
      last = timestamp;
    }
    last = changesBack || isWithdrawnAfter(last) ? timestamp : last;
    if (!isOwn && inOther != null && last != timestamp) {
      returns.passOver(record, last);
    }
    long first = before != null ? before.first : inOther != null ? inOther.first : last;
    if (first != timestamp) {
      differences.oldest.merge(file, first, Math::min);
    }
    RecordList.Entry known = inOther != null ? inOther : before;
    long changed = known != null && known.last == last ? known.changed : 0;
    return new RecordList.Entry(
        record.hash, record.bareHash, record.millis, first, last, changed, false);
  }

  /**
   * Returns the original's record if it is this one. Any other stays, as one that the file lacks.
   */
  private RecordList.@Nullable Entry takeFromOriginal(Arrival record) {
    RecordList.Entry copied = inOriginal.get(record.file);
    return copied != null && copied.isOf(record.hash, record.millis)
        ? inOriginal.remove(record.file)
        : null;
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
          && record.last > keptUpTo) {
        withdrawn = withdrawn == null || record.last > withdrawn.last ? record : withdrawn;
      } else if (!record.isLost || use.ownSpan.isEmpty() || record.millis >= use.ownSpan.from()) {
        list.add(key, use.file, record.lost());
      }
    }
    listed.clear();
    keptUpTo = 0;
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
