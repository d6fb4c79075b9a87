package io.saltload.build.changes;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.Corrections.Kind;
import io.saltload.build.changes.Returns.Sign;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Task;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.RecordList;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a record that is new to its file has come before in any other. It looks only where
 * a correction is at stake, as elsewhere the record writes what its row holds already.
 */
public final class ReturnFinder implements Closeable {
  /** For each file and reducer. */
  private static final int SAMPLES = 20;

  /** An earlier load's list, which is opened only once a record of its times asks for it. */
  private final class Listing implements Closeable {
    final Comparison.Source source;
    private final List<RecordList.Entry> entries = new ArrayList<>();
    private RecordList.@Nullable Reader reader;
    private byte[] at = {};

    Listing(Comparison.Source source) {
      this.source = source;
    }

    List<RecordList.Entry> of(byte[] key) throws IOException {
      if (Arrays.equals(key, at)) {
        return entries;
      }
      at = key;
      entries.clear();
      try {
        if (source.list != null && !differences.damagedLists.contains(source.timestamp)) {
          task.heartbeat();
          reader = reader != null ? reader : source.list.openRecords(task.conf(), range);
          for (; reader.seek(key); reader.advance()) {
            Optional.ofNullable(comparison.afterUndos(reader.entry)).ifPresent(entries::add);
          }
        }
      } catch (DamageException e) {
        differences.damagedLists.add(source.timestamp);
      }
      return entries;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(reader);
    }
  }

  private final Comparison comparison;
  private final Task task;
  private final KeyFormat format;
  private final KeyRange range;
  private final Differences differences;
  private final Returns returns;
  private final List<Listing> listings;

  /** The first load without a list that may have records of each time. */
  private final StampsByTime unlisted = new StampsByTime();

  private final StoredRows stored;

  /** By file. */
  private final Map<Integer, Integer> samples = new HashMap<>();

  /** Each file, with the loads of which one row has been looked up for it. */
  private final Set<Map.Entry<Integer, Long>> probed = new HashSet<>();

  public ReturnFinder(
      Comparison comparison,
      Task task,
      TableName table,
      RowRules rules,
      KeyRange range,
      Differences differences) {
    this.comparison = comparison;
    this.task = task;
    format = rules.keys.format();
    this.range = range;
    this.differences = differences;
    returns = differences.returns;
    stored = new StoredRows(task, table, rules.dictionary);
    listings =
        comparison.sources.stream()
            .filter(source -> source.list != null)
            .map(Listing::new)
            .collect(toList());
    comparison.sources.stream()
        .filter(source -> source.list == null)
        .sorted(comparingLong(source -> -source.timestamp))
        .forEach(source -> unlisted.put(source.times, source.timestamp));
  }

  /**
   * Returns how a record was listed when it last took effect, or null if it is to be written.
   *
   * @param hasChanged whether the file's original has another value
   */
  RecordList.@Nullable Entry find(int file, byte[] key, byte[] row, long hash, boolean hasChanged)
      throws IOException {
    long millis = RowBytes.millis(row);
    Corrections.Latest corrected = comparison.corrections.of(format, key, millis);
    if (corrected == null) {
      sample(file, row);
      return null;
    }
    returns.exposed.add(comparison.corrections.standInFor(millis));
    RecordList.Entry same = null;
    Integer folders = comparison.folders.get(file);
    long firstUnlisted = unlisted.at(millis);
    long mayHaveTaken = firstUnlisted > 0 ? firstUnlisted : Long.MAX_VALUE;
    long lastFed = 0;
    for (Listing listing : listings) {
      for (RecordList.Entry entry :
          listing.source.times.contains(millis) ? listing.of(key) : List.<RecordList.Entry>of()) {
        if (entry.millis == millis) {
          same = entry.hash == hash && (same == null || entry.last > same.last) ? entry : same;
          // Another folder's value changes a record that is the same in its file.
          if (folders != null && !listing.source.folders.contains(folders)) {
            mayHaveTaken = Math.min(mayHaveTaken, entry.last);
          }
          lastFed = Math.max(lastFed, listing.source.isOfFeed ? entry.last : 0);
        }
      }
    }
    if (same == null) {
      if (!hasChanged && mayHaveTaken < Long.MAX_VALUE) {
        doubt(file, row, mayHaveTaken, corrected);
      }
      return null;
    }
    if (same.last < lastFed
        && Math.max(corrected.delete(), corrected.of(Kind.RETENTION)) < lastFed) {
      if (comparison.takesChangesBack) {
        return null;
      }
      long change = lastFed;
      stored.ask(row, effect -> noteIf(!effect.isNone(), file, Sign.OUTDATED, millis, change));
    }
    return same;
  }

  /** Asks the table whether a record that a load may have taken would revert a later write. */
  private void doubt(int file, byte[] row, long load, Corrections.Latest corrected)
      throws IOException {
    if (returns.find(file, Sign.REVERTS).isPresent()) {
      return;
    }
    long millis = RowBytes.millis(row);
    // What comes back past the age of retention goes again with its next run.
    long removal = Math.max(corrected.delete(), corrected.of(Kind.REPLACE));
    // One wrong clock stretches a load's times far into its future.
    Sign sign = millis <= load ? Sign.REVERTS : Sign.REVERTS_IF_OLD;
    boolean mayBeFixed = corrected.of(Kind.PLAIN_LOAD, Kind.REPLACE) > load;
    stored.ask(
        row,
        effect -> {
          noteIfAsStored(file, millis, effect);
          noteIf(effect.addsCells && removal > load, file, sign, millis, removal);
          for (long stamp : comparison.corrections.revertedBy(effect)) {
            // A feed may well change a row twice.
            boolean isFix = mayBeFixed && !comparison.corrections.isOfFeed(stamp);
            noteIf(stamp > load, file, isFix ? sign : Sign.REVERTS_IF_OLD, millis, stamp);
          }
        });
  }

  /** A few of a file's records tell a merge of old files from a delivery of changes. */
  private void sample(int file, byte[] row) throws IOException {
    if (!unlisted.isEmpty() && samples.merge(file, 1, Integer::sum) <= SAMPLES) {
      stored.ask(row, effect -> noteIfAsStored(file, RowBytes.millis(row), effect));
    }
  }

  private void noteIfAsStored(int file, long millis, StoredRows.Effect effect) {
    boolean isOld = effect.stored.stream().anyMatch(stamp -> stamp <= comparison.lastUnlisted);
    noteIf(isOld && effect.isNone(), file, Sign.AS_STORED, millis, comparison.lastUnlisted);
  }

  private void noteIf(boolean shows, int file, Sign sign, long millis, long write) {
    if (shows) {
      returns.note(file, sign, millis, write);
    }
  }

  void flush() throws IOException {
    stored.flush();
  }

  /** Takes a record that is passed over for another file's sake, and asks whether that is meant. */
  void passOver(int file, byte[] key, byte[] row, long written) throws IOException {
    long millis = RowBytes.millis(row);
    Corrections.Latest corrected = comparison.corrections.of(format, key, millis);
    long settled = corrected == null ? 0 : corrected.of(Kind.REPLACE, Kind.RETENTION);
    if (corrected == null || Math.max(settled, corrected.delete()) <= written) {
      // A truncate or a restore takes all of a load's rows.
      if (written >= comparison.oldestAlive && probed.add(Map.entry(file, written))) {
        stored.ask(
            row,
            effect ->
                noteIf(
                    effect.stored.isEmpty() && effect.addsCells, file, Sign.GONE, millis, written));
      }
    } else if (corrected.of(Kind.DELETE_OF_IDS) < written) {
      // Whoever deletes some times may mean to deliver them again, but not an id that is gone for
      // good.
      long ofTimes = corrected.of(Kind.DELETE_OF_TIMES);
      long ofRows = corrected.of(Kind.DELETE_OF_TIMES_AND_IDS);
      noteIf(ofTimes > Math.max(written, settled), file, Sign.DELETED_TIME, millis, ofTimes);
      noteIf(ofRows > Math.max(written, settled), file, Sign.DELETED_ROW, millis, ofRows);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(listings.toArray(Closeable[]::new));
  }
}
