package io.saltload.write.upkeep;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.input.files.InputFiles;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The status command: a table's layout and its loads. */
public final class TableStatus {
  public final TableDescriptor descriptor;
  public final @Nullable TableLayout layout;
  public final int regions;
  public final List<WriteRecord> loads;

  /** Null unless one write was asked for. */
  public final @Nullable WriteDetails details;

  /** The latest writes, newest first. */
  public final List<Entry> latest = new ArrayList<>();

  /** One write, and whether it can be undone. */
  public static final class Entry {
    public final WriteRecord write;

    /** What stands in the way of an undo. */
    public final Optional<String> obstacle;

    /** Whether that is only a write of the same times, which may have left its cells alone. */
    public final boolean inDoubt;

    /** For an undo: the id of its target. */
    public final Optional<String> undoes;

    private Entry(WriteRecord write, History history) {
      this.write = write;
      undoes = history.at(write.undoes).map(target -> target.id);
      List<String> rivals =
          !write.hasReached(WriteState.COMMITTING)
              ? List.of()
              : history.rivalsOf(write).stream().map(rival -> rival.id).collect(toList());
      inDoubt = !write.undone && History.whyNoUndo(write).isEmpty() && !rivals.isEmpty();
      if (write.state == WriteState.FAILED) {
        obstacle = Optional.of("it failed, and changed no row");
      } else if (write.undone) {
        obstacle = history.isFinished(write) ? Optional.of("it is undone") : Optional.empty();
      } else {
        obstacle =
            History.whyNoUndo(write)
                .or(
                    () ->
                        rivals.stream()
                            .reduce((earlier, later) -> later)
                            .map(id -> id + " overlaps it"));
      }
    }
  }

  /** Shows all writes, or the one of an id, or those that were given a file of some inputs. */
  public TableStatus(
      Cluster cluster, TableName table, int shown, @Nullable String loadId, List<String> inputs)
      throws IOException {
    descriptor = cluster.table(table).require();
    layout = TableLayout.storedIn(descriptor).orElse(null);
    regions = cluster.table(table).regions().plan().regions();
    Ledger ledger = new Ledgers(cluster).of(table, TableLayout.idOf(descriptor));
    History history = ledger.history();
    loads =
        loadId != null
            ? List.of(ledger.require(loadId))
            : inputs.isEmpty() ? history.writes : writesOf(cluster.conf(), inputs, ledger, history);
    details = loadId == null ? null : new WriteDetails(cluster.conf(), ledger, loads.get(0));
    for (int i = loads.size() - 1; i >= 0 && latest.size() < shown; i--) {
      latest.add(new Entry(loads.get(i), history));
    }
  }

  /**
   * A file that is no longer there is still known by its path, and a renamed one leads to the write
   * that took its records.
   */
  private static List<WriteRecord> writesOf(
      Configuration conf, List<String> inputs, Ledger ledger, History history) throws IOException {
    InputFiles listed = new InputFiles(conf, inputs);
    List<String> uris =
        listed.files().stream()
            .map(file -> file.uri)
            .collect(Collectors.toCollection(ArrayList::new));
    for (String gone : listed.missing()) {
      Path path = InputFiles.path("--input", gone);
      uris.add(path.getFileSystem(conf).makeQualified(path).toUri().toString());
    }
    Set<WriteRecord> given =
        ledger.files().sightingsOf(uris, history).stream()
            .flatMap(List::stream)
            .map(
                sighting ->
                    sighting.version.isUnchanged && sighting.counts()
                        ? history.at(sighting.version.oldest).orElse(sighting.write)
                        : sighting.write)
            .collect(toSet());
    return history.writes.stream()
        .filter(
            write ->
                given.contains(write)
                    || (write.fromFirstRelease
                        && listed.files().stream()
                            .anyMatch(file -> file.shownName().equals(write.firstFile))))
        .collect(toList());
  }
}
