package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.ClearWriter;
import io.saltload.build.changes.RecordTracker;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.Column;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes one row of those that share a key: first within each file, and then among the files to
 * which it is new. Counts duplicates and conflicts.
 */
final class KeyResolver implements Closeable {
  /** One file's rows of the current key. */
  private static final class Offer {
    final int file;
    final byte[] first;
    byte[] last;
    byte[] kept;

    /** The first that conflicts with the ones before it. */
    byte @Nullable [] differing;

    /** How many rows it makes, which is more than one only if repeats are kept. */
    long copies = 1;

    boolean isKnown;

    Offer(int file, byte[] row) {
      this.file = file;
      first = row;
      last = row;
      kept = row;
    }

    byte[] under(byte[] key, long copy) {
      return copy == 0 ? kept : RowBytes.withKey(kept, key);
    }
  }

  private final ReduceReport report;
  private final RowRules rules;
  private final int[] fileOfSlice;
  private final RowWriter output;
  private final ClearWriter clears;
  private final @Nullable RecordTracker tracker;
  private final boolean keepsRepeats;
  private final boolean lastWins;
  private final List<Offer> offers = new ArrayList<>();

  KeyResolver(
      ReduceReport report,
      RowRules rules,
      int[] fileOfSlice,
      RowWriter output,
      ClearWriter clears,
      @Nullable RecordTracker tracker) {
    this.report = report;
    this.rules = rules;
    this.fileOfSlice = fileOfSlice;
    this.output = output;
    this.clears = clears;
    this.tracker = tracker;
    keepsRepeats = rules.keepsRepeats();
    lastWins = rules.options.onConflict == RowOptions.OnConflict.LAST;
  }

  /** Takes rows in order of key, then file, then line. */
  void add(byte[] row) throws IOException {
    if (!offers.isEmpty() && !RowBytes.sameKey(offers.get(0).first, row)) {
      resolve();
    }
    report.received += RowBytes.termOf(output.hashOf(row), RowBytes.millis(row));
    int file = fileOfSlice[RowBytes.slice(row)];
    Offer offer = offers.isEmpty() ? null : offers.get(offers.size() - 1);
    if (offer == null || offer.file != file) {
      offers.add(new Offer(file, row));
      return;
    }
    offer.last = row;
    boolean differs = RowBytes.firstDifference(offer.kept, row, rules) != null;
    if (keepsRepeats && !differs) {
      offer.copies++;
      return;
    }
    report.counts.duplicates++;
    report.counts.conflicts += differs ? 1 : 0;
    offer.differing = differs && offer.differing == null ? row : offer.differing;
    offer.kept = lastWins ? over(offer.kept, row) : offer.kept;
  }

  /** ImportTsv puts each line, so a short one leaves the other cells. */
  private byte[] over(byte[] earlier, byte[] later) {
    return rules.input.isImportTsv ? RowBytes.merged(earlier, later, rules.dictionary) : later;
  }

  private void resolve() throws IOException {
    Offer first = offers.get(0);
    if (offers.size() == 1 && first.copies == 1 && first.differing == null && tracker == null) {
      output.write(first.kept);
    } else {
      byte[] key = RowBytes.key(first.first);
      write(key, 0);
      noteConflict();
      Repeats repeats = new Repeats(rules.keys, key);
      for (long copy = 1; dropThoseWithout(copy); copy++) {
        write(repeats.next(), copy);
      }
    }
    offers.clear();
  }

  private boolean dropThoseWithout(long copy) {
    offers.removeIf(offer -> offer.copies <= copy);
    return !offers.isEmpty();
  }

  private void write(byte[] key, long copy) throws IOException {
    if (tracker != null) {
      tracker.reach(key);
      for (Offer offer : offers) {
        byte[] row = offer.under(key, copy);
        tracker.offer(offer.file, row, output.hashOf(row), offer.differing != null);
      }
      boolean[] known = tracker.listOffers();
      for (int i = 0; i < known.length; i++) {
        offers.get(i).isKnown = known[i];
      }
    }
    byte[] kept = null;
    for (Offer offer : offers) {
      report.counts.known += offer.isKnown ? 1 : 0;
      report.counts.duplicates += offer.isKnown || kept != null ? 1 : 0;
      if (!offer.isKnown) {
        byte[] row = offer.under(key, copy);
        report.counts.conflicts +=
            kept != null && RowBytes.firstDifference(kept, row, rules) != null ? 1 : 0;
        kept = kept == null ? row : lastWins ? over(kept, row) : kept;
      }
    }
    if (kept != null) {
      output.write(kept);
    }
  }

  /**
   * A file that conflicts with itself is the one to blame, and else all to which the row is new.
   */
  private void noteConflict() {
    if (report.counts.conflicts == 0) {
      return;
    }
    List<Offer> involved =
        offers.stream()
            .filter(offer -> !offer.isKnown || offer.differing != null)
            .collect(toList());
    boolean isInAFile = involved.stream().anyMatch(offer -> offer.differing != null);
    for (Offer other : involved) {
      for (byte[] row :
          other.differing == null ? List.of(other.first) : List.of(other.first, other.differing)) {
        Column column = RowBytes.firstDifference(involved.get(0).first, row, rules);
        if (column != null) {
          ReduceReport.Conflict conflict =
              new ReduceReport.Conflict(
                  involved.get(0).first, row, involved.get(involved.size() - 1).last, column);
          involved.stream()
              .filter(offer -> !isInAFile || offer.differing != null)
              .forEach(offer -> report.conflicts.putIfAbsent(offer.file, conflict));
          return;
        }
      }
    }
  }

  ReduceReport finish() throws IOException {
    if (!offers.isEmpty()) {
      resolve();
    }
    if (tracker != null) {
      tracker.reach(null);
    }
    clears.flush();
    report.cleared.add(clears.sum);
    output.finish(report);
    return report;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(output, clears, tracker);
  }
}
