package io.saltload.build.changes;

import io.saltload.build.changes.Corrections.Kind;
import io.saltload.build.changes.Returns.Sign;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Task;
import io.saltload.proof.receipt.RecordList;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a record that is new to its file has come before in any other. It looks only where
 * a correction or a change is at stake, as elsewhere the record writes what its row holds already.
 */
public final class ReturnFinder implements Closeable {
  /** For each file and reducer. */
  private static final int SAMPLES = 20;

  private final Comparison comparison;
  private final long timestamp;
  private final KeyFormat format;
  private final boolean hasTemplate;
  private final Returns returns;
  private final EarlierRecords earlier;
  private final StoredRows stored;

  /** By file. */
  private final Map<Integer, Integer> samples = new HashMap<>();

  /** Each file, with the loads of which one row has been looked up for it. */
  private final Set<Map.Entry<Integer, Long>> probed = new HashSet<>();

  public ReturnFinder(
      Comparison comparison,
      long timestamp,
      Task task,
      TableName table,
      RowRules rules,
      KeyRange range,
      Differences differences) {
    this.comparison = comparison;
    this.timestamp = timestamp;
    format = rules.keys.format();
    hasTemplate = rules.keys.template().isPresent();
    returns = differences.returns;
    earlier = new EarlierRecords(comparison, task, range, differences);
    stored = new StoredRows(task, table, rules);
  }

  /**
   * Returns how a record was listed when it last took effect, or null if it is to be written.
   *
   * @param hasChanged whether the file's original has another value
   */
  RecordList.@Nullable Entry find(Arrival record, boolean hasChanged) throws IOException {
    Corrections.Latest corrected = correctionsOf(record);
    if (corrected.isEmpty() && record.rivals == Arrival.Rivals.NONE) {
      sample(record.file, record.row);
      return null;
    }
    EarlierRecords.Found found = earlier.of(record);
    RecordList.Entry same = lastTaken(record, found, corrected);
    if (same == null) {
      long unlisted = earlier.unlisted.at(record.millis);
      if (found.alike != null) {
        doubtFolders(record, found.alike, found, corrected);
      } else if (unlisted > 0 && !hasChanged) {
        doubt(record, unlisted, false, corrected);
      }
      return null;
    }
    long change = changeSince(same, record, found, corrected);
    if (change == 0) {
      return same;
    }
    noteChange(record, Sign.OUTDATED, change);
    return comparison.takesChangesBack ? null : same;
  }

  /**
   * Asks the table about a repeat that is written for its folders' sake, where the lists may not
   * show a correction.
   */
  private void doubtFolders(
      Arrival record,
      RecordList.Entry alike,
      EarlierRecords.Found found,
      Corrections.Latest corrected)
      throws IOException {
    RecordList.Entry fed = Objects.requireNonNullElse(found.fedAlike, alike);
    RecordList.Entry plain = found.plain;
    // A plain load may have corrected just a column that a folder fills.
    if (plain != null && plain.last > fed.last && plain.hash != fed.hash) {
      stored.ask(
          record.row,
          effect -> {
            boolean reverts =
                comparison.corrections.revertedBy(effect).stream()
                    .anyMatch(stamp -> stamp > fed.last && !comparison.corrections.isOfFeed(stamp));
            noteIf(reverts, record.file, Sign.REVERTS, record.millis, plain.last);
          });
    }
    // Under a template, a correction may have another time.
    if ((hasTemplate || comparison.lastUnlisted > alike.last) && corrected.any() > alike.last) {
      doubt(record, alike.last, true, corrected);
    }
  }

  boolean isListed(Arrival record) throws IOException {
    return earlier.of(record).alike != null;
  }

  /**
   * Takes a record that its file's original had, and returns whether it is written all the same.
   */
  boolean changesBack(Arrival record, RecordList.Entry inOriginal) throws IOException {
    Corrections.Latest corrected = correctionsOf(record);
    if (corrected.of(Kind.FEED) < inOriginal.last && record.rivals == Arrival.Rivals.NONE) {
      return false;
    }
    EarlierRecords.Found found = earlier.of(record);
    long change = found.same == null ? 0 : changeSince(found.same, record, found, corrected);
    if (change > 0) {
      noteChange(record, Sign.OUTDATED_IN_ORIGINAL, change);
    }
    return change > 0 && comparison.changingBack.contains(record.file);
  }

  /** What is written must not depend on the table, which a resumed load has changed already. */
  private void noteChange(Arrival record, Sign sign, long change) throws IOException {
    if (comparison.takesChangesBack || change == timestamp) {
      returns.note(record.file, sign, record.millis, change);
    } else {
      stored.ask(
          record.row, effect -> noteIf(!effect.isNone(), record.file, sign, record.millis, change));
    }
  }

  private Corrections.Latest correctionsOf(Arrival record) {
    return comparison.corrections.of(format, record.key, record.millis);
  }

  /** Under other folders a record is written for their sake, unless its row has changed since. */
  private RecordList.@Nullable Entry lastTaken(
      Arrival record, EarlierRecords.Found found, Corrections.Latest corrected) throws IOException {
    RecordList.Entry alike = found.alike;
    if (found.same != null || alike == null) {
      return found.same;
    }
    if (alike.hasLostAConflict()) {
      return alike;
    }
    if ((alike.changed > 0 && alike.changed == found.lastWritten)
        || (found.lastWritten > alike.last && !stored.hasValuesOf(record))) {
      // That write's own list may go before this one.
      return alike.changedBy(found.lastWritten);
    }
    boolean isContradicted =
        record.rivals == Arrival.Rivals.LATER || record.rivals == Arrival.Rivals.EARLIER;
    return isContradicted || corrected.removal() > Math.max(alike.last, found.lastWritten)
        ? alike
        : null;
  }

  /**
   * Returns the timestamp of the feed's load, be it this one, whose values the record would change
   * back, or 0.
   */
  private long changeSince(
      RecordList.Entry same,
      Arrival record,
      EarlierRecords.Found found,
      Corrections.Latest corrected) {
    // Files that bring the same conflict again have changed nothing back.
    if (record.rivals == Arrival.Rivals.LATER
        || (record.rivals != Arrival.Rivals.NONE && same.hasLostAConflict())) {
      return 0;
    }
    if (record.rivals == Arrival.Rivals.EARLIER && corrected.removal() <= same.last) {
      return timestamp;
    }
    long deleted = Math.max(corrected.delete(), corrected.of(Kind.RETENTION));
    return (found.lastFed > same.last || (found.lastFed == same.last && same.hasLostAConflict()))
            && found.lastFed > deleted
            && found.lastFed >= corrected.of(Kind.REPLACE)
        ? found.lastFed
        : 0;
  }

  /**
   * Asks the table whether a record that a load has taken, or may have, would revert a later write.
   */
  private void doubt(Arrival record, long load, boolean isRepeat, Corrections.Latest corrected)
      throws IOException {
    int file = record.file;
    if (returns.find(file, Sign.REVERTS).isPresent()) {
      return;
    }
    long millis = record.millis;
    // What comes back past the age of retention goes again with its next run.
    long removal = Math.max(corrected.delete(), corrected.of(Kind.REPLACE));
    // One wrong clock stretches a load's times far into its future.
    Sign sign = isRepeat || millis <= load ? Sign.REVERTS : Sign.REVERTS_IF_OLD;
    boolean mayBeFixed = corrected.of(Kind.PLAIN_LOAD, Kind.REPLACE) > load;
    stored.ask(
        record.row,
        effect -> {
          noteIfAsStored(file, millis, effect);
          noteIf(effect.addsCells && removal > load, file, sign, millis, removal);
          for (long stamp : comparison.corrections.revertedBy(effect)) {
            // A feed may well change a row twice.
            boolean isFix = comparison.corrections.isOfFeed(stamp) ? isRepeat : mayBeFixed;
            noteIf(stamp > load, file, isFix ? sign : Sign.REVERTS_IF_OLD, millis, stamp);
          }
        });
  }

  /** A few of a file's records tell a merge of old files from a delivery of changes. */
  private void sample(int file, byte[] row) throws IOException {
    if (!earlier.unlisted.isEmpty() && samples.merge(file, 1, Integer::sum) <= SAMPLES) {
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
  void passOver(Arrival record, long written) throws IOException {
    int file = record.file;
    long millis = record.millis;
    Corrections.Latest corrected = correctionsOf(record);
    long settled = corrected.of(Kind.REPLACE, Kind.RETENTION);
    if (corrected.removal() <= written) {
      // A truncate or a restore takes all of a load's rows.
      if (written >= comparison.oldestAlive && probed.add(Map.entry(file, written))) {
        stored.ask(
            record.row,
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
    earlier.close();
  }
}
