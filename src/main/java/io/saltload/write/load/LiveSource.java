package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.build.BuildResult;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Advice;
import io.saltload.write.Saving;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;
import java.util.List;

/**
 * Holds a table or a DataFrame against an earlier run of its load, since neither has a size or date
 * that shows a change.
 */
final class LiveSource {
  private final LoadPlan plan;
  private final TableWork table;

  LiveSource(LoadPlan plan, TableWork table) {
    this.plan = plan;
    this.table = table;
  }

  /**
   * Builds the source once more, and returns whether a finished load still stands for it. A
   * DataFrame's must, as its name was chosen for those rows.
   */
  boolean isAsLoadedBy(WriteRecord finished) throws IOException {
    boolean isSame = plan.input.isPresent() && matches(plan.input.get(), finished);
    if (!isSame && plan.options.frame != null) {
      throw finishedWithOthers(finished);
    }
    return isSame;
  }

  private boolean matches(LoadInput input, WriteRecord finished) throws IOException {
    BuildResult now =
        table.folders.withScratch(
            scratch ->
                table.steps.call(
                    "compare",
                    () ->
                        input.build(
                            table,
                            input.regions.plan(),
                            input.changesFor(table, Saving.unplanned(null)),
                            scratch)));
    return table
            .ledger
            .digestOf(finished)
            .orElseThrow()
            .differenceFrom(now.digest.buckets)
            .isEmpty()
        && now.counts.rejected == finished.counts.rejected;
  }

  private static SaltloadException finishedWithOthers(WriteRecord finished) {
    return badOptions(
        "Load %s has finished with other rows than the DataFrame has now; no row was changed."
            + " Choose another --load-id, or pass --force to give it to these rows",
        finished.id);
  }

  /** Says that the source's rows as they are now become a new write, in place of a finished one. */
  void announceAfter(WriteRecord finished) throws IOException {
    requireNoLaterWrite(finished);
    warnOfNewWrite(finished);
  }

  private void requireNoLaterWrite(WriteRecord earlier) throws IOException {
    List<String> later = table.ledger.history().laterWrites(earlier);
    if (!later.isEmpty()) {
      throw badOptions(
          "The source has changed since load %s, and copying it again would overwrite the later"
              + " writes %s; no row was changed. Pass --force if that is meant",
          earlier.id, Advice.named(later));
    }
  }

  /** Undoes what a load has committed of the rows that the source had before. */
  void takeBack(WriteRecord outdated) throws IOException {
    if (plan.options.frame == null) {
      warnOfNewWrite(outdated);
    } else if (outdated.state == WriteState.DONE) {
      throw finishedWithOthers(outdated);
    } else {
      requireNoLaterWrite(outdated);
    }
    undo(outdated);
  }

  /** Finishes taking back what a run that was killed had begun to. */
  void finishTakingBack() throws IOException {
    History history = table.ledger.history();
    for (WriteRecord earlier : earlierRuns()) {
      if (earlier.undone && !history.isFinished(earlier)) {
        undo(earlier);
      }
    }
  }

  /** Takes back what a killed run has committed of a DataFrame that now has no row. */
  void takeBackAll() throws IOException {
    finishTakingBack();
    for (WriteRecord earlier : earlierRuns()) {
      if (earlier.isInForce() && earlier.hasReached(WriteState.COMMITTING)) {
        takeBack(earlier);
      }
    }
  }

  private List<WriteRecord> earlierRuns() throws IOException {
    return new LoadName(table.layout, plan.delivery, plan.options).generations(table.ledger);
  }

  /**
   * A DataFrame may be made from the table's own rows, and Spark keeps what it has computed of it.
   */
  private void undo(WriteRecord outdated) throws IOException {
    if (UnfinishedLoads.takeBack(table, outdated, plan.options) && plan.options.frame != null) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "Load %s had begun to commit other rows than the DataFrame has now, and is undone. As the"
              + " DataFrame may have read those, make it anew, and write it again",
          outdated.id);
    }
  }

  private void warnOfNewWrite(WriteRecord earlier) throws IOException {
    List<String> later = table.ledger.history().laterWrites(earlier);
    table.steps.warn(
        "The source has changed since load "
            + earlier.id
            + ", so this is a new write"
            + (later.isEmpty()
                ? ""
                : ", which overwrites the later writes " + Advice.named(later)));
  }
}
