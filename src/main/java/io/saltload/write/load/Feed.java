package io.saltload.write.load;

import static io.saltload.SaltloadException.badData;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Blame;
import io.saltload.input.record.Input;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.Advice;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A run under --only-new: loads the files that are due, batch by batch, and goes on without those
 * that must wait.
 */
final class Feed {
  /** Loads one batch, and fills the figures in, however far it comes. */
  interface Loader {
    Status load(Delivery batch, LoadFigures figures) throws IOException;
  }

  /** Of all batches so far. */
  LoadFigures figures = new LoadFigures();

  private final Cluster cluster;
  private final Ledgers ledgers;
  private final LoadOptions options;
  private final Steps steps;
  private final Loader loader;
  private final Map<String, SaltloadException> held = new TreeMap<>();
  private Status status = Status.EMPTY;

  Feed(Cluster cluster, Ledgers ledgers, LoadOptions options, Steps steps, Loader loader) {
    this.cluster = cluster;
    this.ledgers = ledgers;
    this.options = options;
    this.steps = steps;
    this.loader = loader;
  }

  private TableWork work(TargetTable target) throws IOException {
    return target.work(
        ledgers, new WorkDir(cluster.conf(), options.workDir, options.table.name), steps);
  }

  /**
   * They go first, so that they keep their place in the order of writes whatever has arrived since.
   */
  void finishEarlierRuns() throws IOException {
    TargetTable target = TargetTable.inspect(cluster, options.table, options.families());
    UnfinishedLoads unfinished = new UnfinishedLoads(target, work(target), options);
    for (WriteRecord load : options.dryRun ? List.<WriteRecord>of() : unfinished.list()) {
      Optional<Delivery> files = unfinished.resumable(load);
      if (files.isPresent()) {
        load(files.get());
      } else {
        unfinished.settle(load);
      }
    }
  }

  Status load(Steps.Step<Delivery> listing) throws IOException {
    Delivery listed = steps.call("list", listing);
    TableWork table = work(TargetTable.inspect(cluster, options.table, options.families()));
    KnownFiles known =
        steps.call(
            "list",
            () ->
                new KnownFiles(
                    listed.only(
                        listed.files().stream()
                            .filter(file -> !held.containsKey(file.shownName()))
                            .collect(toList())),
                    options,
                    table));
    for (Delivery batch : steps.call("list", known::batches)) {
      if (options.loadId != null
          && options.loadId.equals(figures.loadId)
          && !batch.files().isEmpty()) {
        steps.warn(
            "Passed over "
                + Advice.namedFiles(batch.files())
                + ", as --load-id names a load that began without them");
      } else {
        load(batch);
      }
    }
    figures.listedFiles = Math.max(listed.listedFiles(), figures.files + held.size());
    if (held.isEmpty()) {
      return status;
    }
    SaltloadException first = held.values().iterator().next();
    // Where no file has ever fitted the options, those are more likely at fault.
    if (status == Status.EMPTY
        && !known.knowsAny()
        && held.values().stream()
            .allMatch(why -> why.kind() == SaltloadException.Kind.BAD_OPTIONS)) {
      throw first;
    }
    throw badData(
        "%,d file(s) are held, and hold up no other. %s",
        held.size(), figures.filesHeld.values().iterator().next());
  }

  private void load(Delivery batch) throws IOException {
    LoadFigures own = new LoadFigures();
    try {
      Status ended = loader.load(batch, own);
      status = ended == Status.EMPTY || status == Status.LOADED ? status : ended;
      include(own);
      if (batch.resumes()) {
        steps.warn("First finished the earlier load " + own.loadId + ", whose counts are included");
      }
    } catch (SaltloadException refusal) {
      goOnAfter(refusal, batch, own);
    } catch (IOException | RuntimeException failure) {
      include(own);
      throw failure;
    }
  }

  private void include(LoadFigures later) {
    later.include(figures);
    figures = later;
  }

  private void goOnAfter(SaltloadException refusal, Delivery batch, LoadFigures own)
      throws IOException {
    List<SourceFile> files = batch.files();
    Map<Input, SaltloadException> blamed = Blame.in(refusal);
    if (blamed.isEmpty()
        && (refusal.kind() != SaltloadException.Kind.BAD_DATA || files.isEmpty())) {
      include(own);
      throw refusal;
    }
    if (blamed.isEmpty() && files.size() > 1) {
      // Bad data that names no file, such as a conflict with a stored row, is found by halves.
      load(batch.part(files.subList(0, files.size() / 2)));
      load(batch.part(files.subList(files.size() / 2, files.size())));
      return;
    }
    hold(blamed.isEmpty() ? Map.of(files.get(0), refusal) : blamed, own);
    List<SourceFile> rest =
        files.stream().filter(file -> !held.containsKey(file.shownName())).collect(toList());
    if (!rest.isEmpty()) {
      load(batch.part(rest));
    }
  }

  private void hold(Map<Input, SaltloadException> blamed, LoadFigures refused) {
    List<String> reasons = new ArrayList<>();
    blamed.forEach(
        (file, why) -> {
          String reason = String.valueOf(Failures.explain(why).getMessage());
          held.put(file.shownName(), why);
          figures.filesHeld.put(file.shownName(), reason);
          reasons.add(reason);
        });
    figures.noteRefused(refused);
    // A write that was refused has only the first reason.
    if (refused.loadId == null || blamed.size() > 1) {
      RefusedLoad.record(cluster, ledgers, options, SourceFile.among(blamed.keySet()), reasons);
    }
  }
}
