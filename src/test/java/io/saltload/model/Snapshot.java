package io.saltload.model;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * The writes before a run, which with the model's end of it bounds where a fault can have left
 * them.
 */
final class Snapshot {
  private final List<WriteRecord> records;
  private final Map<Deed, Map<Place, String>> cellsOfUndos = new HashMap<>();
  private final Map<Deed, Optional<Path>> stagedIn = new HashMap<>();

  Snapshot(Rules rules, Ledger ledger) throws IOException {
    records = ledger.history().writes;
    for (int i = 0; i < records.size(); i++) {
      Deed deed = rules.deeds.get(i);
      if (deed.isUndo() && deed.reached(WriteState.COMMITTING)) {
        cellsOfUndos.put(deed, deed.cells);
        stagedIn.put(deed, ledger.digestOf(records.get(i)).map(WriteDigest::folder));
      }
    }
  }

  /** Checks that all lies on the way to the model's end, and then takes the model back to there. */
  void settleBetween(Rules rules, Ledger ledger, Versions table) throws IOException {
    Set<Place> places = new TreeSet<>(table.shown().keySet());
    rules.seen.forEach(shown -> places.addAll(shown.keySet()));
    for (Place place : places) {
      assertThat(table.shown(place))
          .as("the cell %s", place)
          .isIn(
              rules.seen.stream()
                  .map(shown -> Optional.ofNullable(shown.get(place)))
                  .collect(toList()));
    }
    List<WriteRecord> now = ledger.history().writes;
    rules.deeds.subList(Math.min(now.size(), rules.deeds.size()), rules.deeds.size()).clear();
    for (int i = 0; i < rules.deeds.size(); i++) {
      Deed deed = rules.deeds.get(i);
      WriteRecord record = now.get(i);
      WriteState from = i < records.size() ? records.get(i).state : WriteState.PLANNED;
      // A proof that fails leaves a write where it stood, and one that is refused may have been
      // staged.
      WriteState to = deed.state == WriteState.FAILED ? WriteState.BUILT : deed.state;
      if (record.state != deed.state) {
        assertThat(record.state).as("%s", deed).isBetween(from, to);
      }
      assertThat(record.undone)
          .as("%s", deed)
          .isIn(deed.undone, i < records.size() && records.get(i).undone);
      deed.state = record.state;
      deed.undone = record.undone;
      if (stagedIn.containsKey(deed)
          && stagedIn.get(deed).equals(ledger.digestOf(record).map(WriteDigest::folder))) {
        deed.cells = cellsOfUndos.get(deed);
      }
    }
  }
}
