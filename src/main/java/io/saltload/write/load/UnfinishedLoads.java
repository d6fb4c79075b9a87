package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.TableWork;
import io.saltload.write.WriteDriver;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.Preflight;
import io.saltload.write.load.plan.TargetTable;
import io.saltload.write.undo.UndoWrite;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Deals with the loads that earlier runs of a feed have left unfinished, which no other command
 * would.
 */
final class UnfinishedLoads {
  private final TargetTable target;
  private final TableWork table;
  private final LoadOptions options;

  UnfinishedLoads(TargetTable target, TableWork table, LoadOptions options) {
    this.target = target;
    this.table = table;
    this.options = options;
  }

  List<WriteRecord> list() throws IOException {
    History history = table.ledger.history();
    return history.writes.stream()
        .filter(write -> Objects.equals(write.feed, options.feed()) && !history.isFinished(write))
        .collect(toList());
  }

  /** Returns a load's files, if they and the options are still those that it began with. */
  Optional<Delivery> resumable(WriteRecord load) throws IOException {
    List<SourceFile> given = table.ledger.fileLists().of(load);
    Delivery listed =
        Delivery.list(
            table.cluster.conf(),
            given.stream().map(file -> file.path().toString()).collect(toList()));
    boolean isUnchanged =
        listed.files().stream()
            .map(SourceFile::state)
            .collect(toSet())
            .equals(given.stream().map(SourceFile::state).collect(toSet()));
    return Optional.of(listed.only(given).resuming(load.id))
        .filter(
            files ->
                isUnchanged
                    && load.isInForce()
                    && new LoadName(table.layout, files, options).hash.equals(load.hash));
  }

  /**
   * Fails a load that has changed no row. Finishes another from what it has staged, or else takes
   * it back, so that its records are new again.
   */
  void settle(WriteRecord outdated) throws IOException {
    table.fail(outdated, "Its input changed before it was committed", unchanged -> {});
    WriteRecord load = table.ledger.reread(outdated);
    if (load.hasReached(WriteState.COMMITTING) && !(load.isInForce() && finish(load))) {
      takeBack(table, load, options);
    }
  }

  private boolean finish(WriteRecord load) throws IOException {
    // A load stores its types before any cell.
    if (!TableLayout.storedIn(target.descriptor)
        .orElse(table.layout)
        .cells()
        .types()
        .toString()
        .equals(load.types)) {
      return false;
    }
    try {
      new WriteDriver(
              table,
              new Remainder(
                  table,
                  load,
                  options,
                  new Preflight(table.cluster.conf(), options, target).mode()),
              options.safeguards)
          .run(WriteState.DONE);
      return true;
    } catch (SaltloadException failure) {
      if (failure.kind() != SaltloadException.Kind.MISMATCH) {
        throw failure;
      }
      return false;
    }
  }

  /**
   * Undoes a load that has committed some of its rows, and whose input no longer has the rest.
   * Returns whether it could.
   */
  static boolean takeBack(TableWork table, WriteRecord outdated, LoadOptions options)
      throws IOException {
    try {
      new WriteDriver(
              table,
              new UndoWrite(table, outdated, options.safeguards),
              options.safeguards.savingNothing())
          .run(WriteState.DONE);
      return true;
    } catch (SaltloadException refusal) {
      if (refusal.kind() != SaltloadException.Kind.BAD_OPTIONS) {
        throw refusal;
      }
      if (options.frame != null && !options.force) {
        throw badOptions(
            "Load %s began to commit other rows than the DataFrame has now, and those cannot be"
                + " taken back; no row was changed. Pass --force to write over them, which leaves"
                + " any that it no longer has. %s",
            outdated.id, refusal.getMessage());
      }
      table.steps.warn(
          "Load "
              + outdated.id
              + " stays unfinished, and its rows that the source has lost since stay too. "
              + refusal.getMessage());
      return false;
    }
  }
}
