package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.OpenFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.frame.ListedFrame;
import io.saltload.input.record.Allow;
import io.saltload.input.record.Input;
import io.saltload.input.table.ListedTable;
import io.saltload.job.Cluster;
import io.saltload.ledger.Ledger;
import io.saltload.write.Advice;
import io.saltload.write.InputChangedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The files of one load, as they were when listed. */
public final class Delivery {
  public final List<String> inputs;
  private final InputFiles listed;

  /** The table or the DataFrame that is read instead of files. */
  private final @Nullable Input source;

  /** The listed files that this load takes. */
  final List<SourceFile> own;

  /** The name of the unfinished load that these files were given to, if they are to finish it. */
  final @Nullable String resumes;

  /**
   * No finished load up to this timestamp stands for this one: a file of its has been another
   * since.
   */
  final long spent;

  /**
   * Files of the pattern outside the range that have given records to this window. Unlike the late
   * ones, they are no part of its name.
   */
  private final List<SourceFile> others;

  /** Whether files were picked from the list, so that others may come and go meanwhile. */
  private final boolean picked;

  /** Other windows' files, in which a replacing backfill found records for this window. */
  final List<SourceFile> late;

  private Delivery(
      List<String> inputs,
      InputFiles listed,
      @Nullable Input source,
      @Nullable List<SourceFile> picked,
      List<SourceFile> late,
      List<SourceFile> others,
      @Nullable String resumes,
      long spent) {
    this.others = others;
    this.spent = spent;
    this.inputs = inputs;
    this.listed = listed;
    this.source = source;
    this.picked = picked != null;
    own = picked != null ? picked : listed.files();
    this.late = late;
    this.resumes = resumes;
  }

  public static Delivery list(Configuration conf, List<String> inputs) throws IOException {
    return new Delivery(
        inputs, new InputFiles(conf, inputs), null, null, List.of(), List.of(), null, 0);
  }

  /** Lists the inputs, or what a load reads instead. */
  public static Delivery list(Cluster cluster, LoadOptions options, List<String> inputs)
      throws IOException {
    if (options.readsFiles()) {
      return list(cluster.conf(), inputs);
    }
    return new Delivery(
        List.of(options.shownInput()),
        new InputFiles(cluster.conf(), List.of()),
        options.frame != null
            ? new ListedFrame(options.frame)
            : new ListedTable(cluster.table(requireNonNull(options.sourceTable))),
        null,
        List.of(),
        List.of(),
        null,
        0);
  }

  /** Returns what the load's id is made from: that source, or else its own files. */
  List<Input> ownInputs() {
    return source != null ? List.of(source) : List.copyOf(own);
  }

  /** Returns all that the load reads: that source, or else its own and its late files. */
  public List<Input> taken() {
    return source != null ? List.of(source) : List.copyOf(files());
  }

  public Delivery withLateFiles(List<SourceFile> ofWindows, List<SourceFile> ofPattern) {
    return new Delivery(
        inputs, listed, source, null, byPath(ofWindows.stream()), ofPattern, null, 0);
  }

  public Delivery withoutOtherFiles() {
    return withLateFiles(late, List.of());
  }

  public Delivery only(List<SourceFile> files) {
    return new Delivery(inputs, listed, source, files, List.of(), List.of(), null, 0);
  }

  /** Returns a part of these files as a load of its own. */
  public Delivery part(List<SourceFile> files) {
    return only(files).after(spent);
  }

  Delivery after(long timestamp) {
    return new Delivery(inputs, listed, source, own, List.of(), List.of(), null, timestamp);
  }

  public Delivery resuming(String loadId) {
    return new Delivery(
        inputs, listed, source, own, List.of(), List.of(), Ledger.nameOf(loadId), 0);
  }

  public boolean resumes() {
    return resumes != null;
  }

  /** Returns how many files the input holds, taken or not. */
  public int listedFiles() {
    return source != null ? 1 : listed.files().size() + late.size() + others.size();
  }

  public List<SourceFile> files() {
    return late.isEmpty() && others.isEmpty()
        ? own
        : byPath(Stream.of(own, late, others).flatMap(List::stream));
  }

  private static List<SourceFile> byPath(Stream<SourceFile> files) {
    return files.sorted(Comparator.comparing(file -> file.path().toString())).collect(toList());
  }

  /**
   * Refuses a delivery that is not all there. A replace takes no excuse for a part: it would delete
   * the rows of the part that is missing.
   */
  public void requireWhole(LoadOptions options) {
    if (source != null) {
      return;
    }
    Optional<String> hidden = listed.mistakenForMarker();
    // In a landing folder, it is more likely an upload under way.
    if (hidden.isPresent() && !options.picksFiles()) {
      throw SaltloadException.badOptions(
          "%s would be passed over, as its name starts with _ or a dot; rename it to load it, or"
              + " take it out of --input",
          hidden.get());
    }
    if (options.replace || listed.files().isEmpty()) {
      requireComplete(options);
    }
    // A landing folder may be empty and a glob match nothing, but a path that is missing is more
    // likely wrong.
    boolean mayLack =
        options.allowEmpty
            || options.allowMissing
            || (options.onlyNew
                && listed.missing().stream()
                    .allMatch(input -> input.matches(".*[*?\\[].*") || !inputs.contains(input)));
    if (listed.files().isEmpty()) {
      if (!mayLack) {
        throw options.nothingThere("No input file at " + String.join(", ", inputs));
      }
    } else if (options.replace && !listed.barren().isEmpty()) {
      throw new SaltloadException(
          SaltloadException.Kind.NOTHING_THERE,
          "No input file at %s, and --replace would delete its rows; no row was changed. Check the"
              + " path, or run the same command once the delivery is whole",
          String.join(", ", listed.barren()));
    } else if (options.replace
        && !options.allowEmpty
        && !listed.hollow().isEmpty()
        && listed.hollow().size() < inputs.size()) {
      throw new SaltloadException(
          SaltloadException.Kind.NOTHING_THERE,
          "%s has no byte, and --replace would delete its rows; no row was changed. Deliver it"
              + " again, with at least its header",
          String.join(", ", listed.hollow()));
    } else if (!listed.missing().isEmpty() && !mayLack) {
      throw new SaltloadException(
          SaltloadException.Kind.NOTHING_THERE,
          "No input file at %s; check the path, take it out of --input, or run the same command"
              + " once the delivery is whole",
          String.join(", ", listed.missing()));
    }
  }

  /** Refuses what a copy or a job is still writing, unless a later run is to take the rest. */
  void requireComplete(LoadOptions options) {
    if (!listed.unfinished().isEmpty()
        && !options.picksFiles()
        && (options.replace || !options.allows(Allow.PARTIAL_INPUT))) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "The input is still being written, as %s shows; no row was changed. Run the same command"
              + " once it is complete. If its writer has died, remove that%s",
          listed.unfinished().get(0),
          options.replace
              ? ""
              : ", or pass " + Allow.PARTIAL_INPUT.option() + " to load what is there");
    }
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!listed.files().isEmpty() && !listed.missing().isEmpty()) {
      warnings.add("No input file at " + Advice.named(listed.missing()));
    }
    listed
        .unfinished()
        .forEach(path -> warnings.add("Passed over " + path + ", which is still being written"));
    return warnings;
  }

  public void requireClosed(Configuration conf) throws IOException {
    Optional<SourceFile> open = OpenFiles.firstAmong(conf, files());
    if (open.isPresent()) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "%s is still open for writing, so no row was loaded; run the same command once it is"
              + " closed. If its writer has died, hdfs debug recoverLease closes it",
          open.get().shownName());
    }
  }

  public void requireUnchanged(Configuration conf) throws IOException {
    if (source != null) {
      return;
    }
    List<String> paths = new ArrayList<>(picked ? List.of() : inputs);
    Stream.concat((picked ? own : late).stream(), others.stream())
        .forEach(file -> paths.add(file.path().toString()));
    List<SourceFile> now = new InputFiles(conf, paths).files();
    Set<String> before = files().stream().map(SourceFile::state).collect(toSet());
    Set<String> after = now.stream().map(SourceFile::state).collect(toSet());
    Optional<SourceFile> changed =
        Stream.concat(files().stream(), now.stream())
            .filter(file -> !before.contains(file.state()) || !after.contains(file.state()))
            .findFirst();
    if (changed.isPresent()) {
      throw new InputChangedException(
          "The input changed during the load, at "
              + changed.get().shownName()
              + ", so this run loaded no row. Wait until it is complete");
    }
    requireClosed(conf);
  }
}
