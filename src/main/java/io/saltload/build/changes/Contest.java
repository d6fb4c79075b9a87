package io.saltload.build.changes;

import static java.util.Objects.requireNonNull;

import io.saltload.build.changes.Arrival.Rivals;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.build.rows.RowValues;
import io.saltload.proof.receipt.RecordList;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weighs the records that the files of one build have for a key against each other. */
final class Contest {
  interface Question<T> {
    T of(Arrival record) throws IOException;
  }

  private final RowRules rules;
  private final long timestamp;
  private final Question<Boolean> hasComeBefore;
  private final Question<RecordList.Entry> entry;

  Contest(
      RowRules rules,
      long timestamp,
      Question<Boolean> hasComeBefore,
      Question<RecordList.Entry> entry) {
    this.rules = rules;
    this.timestamp = timestamp;
    this.hasComeBefore = hasComeBefore;
    this.entry = entry;
  }

  /** Returns how each is to be listed. Those that this load writes have its timestamp. */
  RecordList.Entry[] decide(List<Arrival> records) throws IOException {
    RecordList.Entry[] entries = new RecordList.Entry[records.size()];
    boolean differ = differ(records);
    int lastNew = differ ? records.size() - 1 : 0;
    while (lastNew > 0 && hasComeBefore.of(records.get(lastNew))) {
      lastNew--;
    }
    boolean lastWins = rules.options.onConflict == RowOptions.OnConflict.LAST;
    Arrival written = null;
    Arrival winner = null;
    for (int i = 0; i < entries.length; i++) {
      Arrival record = records.get(i);
      if (differ) {
        record.rivals = rivalsOf(record, written, i < lastNew ? records.get(lastNew) : null);
      }
      entries[i] = entry.of(record);
      written = entries[i].last == timestamp ? record : written;
      winner = winner == null || lastWins ? written : winner;
    }
    for (int i = 0; differ && i < entries.length; i++) {
      if (entries[i].last == timestamp && contradict(records.get(i), requireNonNull(winner))) {
        entries[i] = entries[i].changedBy(timestamp);
      }
    }
    return entries;
  }

  private static boolean differ(List<Arrival> records) {
    for (Arrival record : records) {
      if (record.bareHash != records.get(0).bareHash) {
        return true;
      }
    }
    return false;
  }

  /** Takes the last record before it that is written, and the last new one after it. */
  private Rivals rivalsOf(Arrival record, @Nullable Arrival earlier, @Nullable Arrival later) {
    if (later != null && contradict(record, later)) {
      return Rivals.LATER;
    }
    return earlier != null && contradict(record, earlier) ? Rivals.EARLIER : Rivals.SOME;
  }

  private boolean contradict(Arrival one, Arrival other) {
    return one.bareHash != other.bareHash
        && new RowValues(one.row, rules).contradicts(new RowValues(other.row, rules));
  }
}
