package io.saltload.write.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.record.Input;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.write.options.LoadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What a load is known by in the ledger, and so which record its command finds when run again. */
public final class LoadName {
  private static final int DIGITS = 16;

  private final LoadOptions options;
  private final Delivery delivery;
  final String hash;
  private final TableLayout layout;
  private final String lateFiles;
  private final String name;

  public LoadName(TableLayout layout, Delivery delivery, LoadOptions options) {
    this.options = options;
    this.delivery = delivery;
    this.layout = layout;
    hash =
        LoadHash.of(
            layout,
            delivery.ownInputs().stream().map(Input::fingerprint).collect(toList()),
            options);
    lateFiles = delivery.late.isEmpty() ? "" : LoadHash.ofFiles(delivery.late);
    name =
        delivery.resumes != null
            ? delivery.resumes
            : options.loadId != null ? options.loadId : hash.substring(0, DIGITS);
  }

  /** Returns the record of an earlier run of this command, which this run is to go on with. */
  Optional<LedgerEntry> find(Ledger ledger) throws IOException {
    return find(ledger.generations(name));
  }

  private Optional<LedgerEntry> find(List<LedgerEntry> all) {
    List<LedgerEntry> generations =
        all.stream().filter(entry -> !entry.record.undone).collect(toList());
    if (options.force || generations.isEmpty()) {
      return Optional.empty();
    }
    requireSameHash(generations.get(generations.size() - 1));
    for (int i = generations.size() - 1; i >= 0; i--) {
      LoadRecord record = generations.get(i).record;
      if (record.hash.equals(hash) && record.lateFiles.equals(lateFiles)) {
        return Optional.of(generations.get(i));
      }
      // That run had other late records from files that this one reads too, so they have changed.
      if (options.rows.range != null
          && record.range != null
          && options.rows.range.covers(record.range)) {
        break;
      }
    }
    return Optional.empty();
  }

  /** Returns whether the ledger holds this very load, whatever else has had its name. */
  public boolean isIn(Ledger ledger) throws IOException {
    List<LedgerEntry> generations = ledger.generations(name);
    return !generations.isEmpty()
        && generations.get(generations.size() - 1).record.hash.equals(hash);
  }

  /** Returns the earlier run's record, or a new one with a new timestamp. */
  public LedgerEntry record(Ledger ledger) throws IOException {
    List<LedgerEntry> generations = ledger.generations(name);
    Optional<LedgerEntry> earlier = find(generations);
    // Also for an earlier run's record, which release 0.1 may have made.
    ledger.files().noteGiven(hash, delivery.own);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    LoadRecord.Builder plan = new LoadRecord.Builder();
    plan.id =
        options.loadId != null || generations.isEmpty()
            ? name
            : name + "~" + (generations.size() + 1);
    plan.hash = hash;
    plan.lateFiles = lateFiles;
    plan.files = delivery.taken().size();
    plan.firstFile = (delivery.own.isEmpty() ? delivery.taken() : delivery.own).get(0).shownName();
    plan.kind = options.replace ? WriteKind.REPLACE : WriteKind.LOAD;
    plan.removes = options.removes(layout);
    plan.range = options.rows.range;
    LedgerEntry begun = ledger.begin(name, generations.size(), plan.build());
    requireSameHash(begun);
    if (!begun.record.lateFiles.equals(lateFiles)) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "Another driver has just begun load %s with other files; run the same command again",
          begun.record.id);
    }
    return begun;
  }

  private void requireSameHash(LedgerEntry entry) {
    if (!entry.record.hash.equals(hash)) {
      throw badOptions(
          "The load id %s was used with other files or options; choose another --load-id, or pass"
              + " --force to give it to this load. Either makes a new write of all of it, over any"
              + " later ones",
          entry.record.id);
    }
  }
}
