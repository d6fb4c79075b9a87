package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.record.Input;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What a load is known by in the ledger, and so which record its command finds when run again. */
public final class LoadName {
  private static final int DIGITS = 16;

  private final LoadOptions options;
  private final Delivery delivery;
  public final String hash;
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
  Optional<WriteRecord> find(Ledger ledger) throws IOException {
    return find(ledger.generations(name));
  }

  private Optional<WriteRecord> find(List<WriteRecord> all) {
    List<WriteRecord> generations = all.stream().filter(WriteRecord::isInForce).collect(toList());
    if (generations.isEmpty()) {
      return Optional.empty();
    }
    requireSameHash(generations.get(generations.size() - 1));
    for (int i = generations.size() - 1; i >= 0; i--) {
      WriteRecord record = generations.get(i);
      if (record.state == WriteState.DONE && record.timestamp <= delivery.spent) {
        break;
      }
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

  public List<WriteRecord> generations(Ledger ledger) throws IOException {
    return ledger.generations(name);
  }

  public boolean isInForceIn(Ledger ledger) throws IOException {
    return ledger.generations(name).stream()
        .anyMatch(write -> write.isInForce() && write.hash.equals(hash));
  }

  /** Returns whether the ledger holds this very load, whatever else has had its name. */
  public boolean isIn(Ledger ledger) throws IOException {
    List<WriteRecord> generations = ledger.generations(name);
    return !generations.isEmpty() && generations.get(generations.size() - 1).hash.equals(hash);
  }

  /**
   * Returns the earlier run's record, or if there is none or it is to be loaded anew, one with a
   * new timestamp.
   */
  public WriteRecord record(Ledger ledger, boolean anew) throws IOException {
    List<WriteRecord> generations = ledger.generations(name);
    Optional<WriteRecord> earlier = anew ? Optional.empty() : find(generations);
    // Also for an earlier run's record, which may not have its files noted.

    ledger.files().noteGiven(hash, delivery.own);
    ledger.fileLists().store(hash, delivery.own);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    WriteRecord plan = new WriteRecord();
    plan.id = options.loadId != null ? name : Ledger.nextId(name, generations);
    plan.hash = hash;
    plan.lateFiles = lateFiles;
    plan.files = delivery.taken().size();
    plan.firstFile = (delivery.own.isEmpty() ? delivery.taken() : delivery.own).get(0).shownName();
    plan.kind = options.replace ? WriteKind.REPLACE : WriteKind.LOAD;
    plan.clears = options.clears(layout);
    plan.range = options.rows.range;
    plan.feed = options.feed();
    WriteRecord begun = ledger.begin(name, generations.size(), plan);
    requireSameHash(begun);
    if (!begun.lateFiles.equals(lateFiles)) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "Another driver has just begun load %s with other files; run the same command again",
          begun.id);
    }
    return begun;
  }

  private void requireSameHash(WriteRecord record) {
    if (!record.hash.equals(hash)) {
      throw badOptions(
          "The load id %s was used with other files or options; choose another --load-id, or pass"
              + " --force to give it to this load. Either makes a new write of all of it, over any"
              + " later ones",
          record.id);
    }
  }
}
