package io.saltload.build.changes;

import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.Births;
import io.saltload.proof.receipt.RecordList;
import io.saltload.proof.receipt.RowFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a build holds its files against. Files go by their numbers in their loads. It travels to the
 * reducers as JSON.
 */
public final class Comparison {
  /** Stands for a file of the input that is not in this build. */
  static final int ELSEWHERE = -1;

  /** Stands for a file outside the input. */
  static final int OUTSIDE = -2;

  /** Some times of an earlier file, which stand for one of this build's. */
  static final class Use {
    final int file;
    final TimeWindow window;

    /**
     * Null for a file of another name, whose records this one need not have. Else the times that
     * the earlier file spanned.
     */
    final @Nullable TimeWindow ownSpan;

    Use(int file, TimeWindow window, @Nullable TimeWindow ownSpan) {
      this.file = file;
      this.window = window;
      this.ownSpan = ownSpan;
    }
  }

  /** A load has withdrawn the rows in which it cleared cells, unless it put them, with nulls. */
  public static final class Withdrawal {
    final RowFiles clears;
    final RowFiles receipts;

    public Withdrawal(RowFiles clears, RowFiles receipts) {
      this.clears = clears;
      this.receipts = receipts;
    }
  }

  /** The kinds of this build's columns that an earlier load may have had too. */
  public enum Shared {
    VALUES,
    FOLDERS
  }

  /** An earlier load, whose records may come again in any file. */
  static final class Source {
    final long timestamp;
    final TimeWindow times;
    final boolean isOfFeed;
    final Set<Shared> shared;
    final @Nullable RowFiles list;

    Source(WriteRecord load, @Nullable RowFiles list, Set<Shared> shared) {
      this.shared = shared;
      timestamp = load.timestamp;
      times = load.recordTimes();
      isOfFeed = load.feed != null;
      this.list = list;
    }
  }

  /** By the timestamps of earlier loads: their lists, and the uses of each file in them. */
  final Map<Long, RowFiles> lists = new TreeMap<>();

  final Map<Long, Map<Integer, List<Use>>> uses = new HashMap<>();

  /**
   * By file, and by the timestamps of earlier loads: the times in which those took all its records.
   */
  final Map<Integer, Map<Long, List<TimeWindow>>> taken = new HashMap<>();

  final Set<Integer> withdrawing = new HashSet<>();
  final Corrections corrections;
  final List<Source> sources = new ArrayList<>();

  /** By the timestamps of earlier loads. */
  final Map<Long, Withdrawal> withdrawals = new TreeMap<>();

  /** The timestamps of the writes that have been undone, whose records are new again. */
  private final Set<Long> undone;

  /** Whether a record is written again once the feed has given its row other values. */
  public boolean takesChangesBack;

  /** The files for which that holds even of the records that their originals had. */
  public final Set<Integer> changingBack = new HashSet<>();

  /** The timestamp of the last load that is known to have no list. */
  public long lastUnlisted;

  /** The cells of earlier timestamps may have expired. */
  public long oldestAlive;

  public @Nullable Births births;

  /** With those: the timestamps of the loads that may have put a withdrawn record's cells. */
  public Set<Long> loads = Set.of();

  public Comparison(Set<Long> undone, Corrections corrections) {
    this.undone = undone;
    this.corrections = corrections;
  }

  /** Where the last write of a record has been undone, its row has an earlier value, or none. */
  RecordList.@Nullable Entry afterUndos(RecordList.Entry record) {
    if (undone.contains(record.last)) {
      return undone.contains(record.first) ? null : record.withoutLastWrite();
    }
    return record.changed > 0 && undone.contains(record.changed) ? record.changedBy(0) : record;
  }

  /**
   * Holds a file against an earlier one's records in a window. With that one's span, the records
   * that are gone count as missing.
   */
  public void compare(
      int file,
      long load,
      RowFiles list,
      int earlierFile,
      TimeWindow window,
      @Nullable TimeWindow ownSpan) {
    lists.put(load, list);
    uses.computeIfAbsent(load, unused -> new HashMap<>())
        .computeIfAbsent(earlierFile, unused -> new ArrayList<>())
        .add(new Use(file, window, ownSpan));
  }

  /** Names a load whose records any file may repeat, with its list if it has one. */
  public void lookAmong(WriteRecord load, @Nullable RowFiles list, Set<Shared> shared) {
    sources.add(new Source(load, list, shared));
    lastUnlisted = Math.max(lastUnlisted, list == null ? load.timestamp : 0);
  }

  /** Says that an earlier load has taken all of a file's records in a window. */
  public void passOver(int file, long load, TimeWindow window) {
    taken
        .computeIfAbsent(file, unused -> new HashMap<>())
        .computeIfAbsent(load, unused -> new ArrayList<>())
        .add(window);
  }

  /** Has a file's missing records withdrawn. */
  public void withdraw(int file) {
    withdrawing.add(file);
  }

  /** Spares the records that a file outside this build has. */
  public void keep(long load, RowFiles list, int earlierFile, TimeWindow window) {
    compare(ELSEWHERE, load, list, earlierFile, window, null);
  }

  /** Spares the records that a file outside the input has had since they were last written. */
  public void keepRepeated(long load, RowFiles list, int earlierFile, TimeWindow window) {
    compare(OUTSIDE, load, list, earlierFile, window, null);
  }

  /** Makes the records new again that a load has withdrawn since they were taken. */
  public void forgetWithdrawn(long load, Withdrawal withdrawal) {
    withdrawals.put(load, withdrawal);
  }

  public List<Path> foldersRead() {
    return RowFiles.foldersOf(
        Stream.of(
                lists.values().stream(),
                withdrawals.values().stream()
                    .flatMap(load -> Stream.of(load.clears, load.receipts)),
                sources.stream().flatMap(source -> Stream.ofNullable(source.list)),
                Stream.ofNullable(births).flatMap(Births::files))
            .flatMap(some -> some));
  }
}
