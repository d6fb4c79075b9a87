package io.saltload.load.plan;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.load.Advice;
import io.saltload.load.options.LoadOptions;
import io.saltload.source.InputFiles;
import io.saltload.source.OpenFiles;
import io.saltload.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The files of one load, as they were when listed. */
public final class Delivery {
  public final List<String> inputs;
  final InputFiles listed;

  /** Other windows' files, in which a correcting backfill found records for this window. */
  final List<SourceFile> late;

  private Delivery(List<String> inputs, InputFiles listed, List<SourceFile> late) {
    this.inputs = inputs;
    this.listed = listed;
    this.late = late;
  }

  public static Delivery list(Configuration conf, List<String> inputs) throws IOException {
    return new Delivery(inputs, new InputFiles(conf, inputs), List.of());
  }

  public Delivery withLateFiles(List<SourceFile> files) {
    return new Delivery(inputs, listed, byPath(files.stream()));
  }

  public List<SourceFile> files() {
    return late.isEmpty()
        ? listed.files()
        : byPath(Stream.concat(listed.files().stream(), late.stream()));
  }

  private static List<SourceFile> byPath(Stream<SourceFile> files) {
    return files.sorted(Comparator.comparing(file -> file.path().toString())).collect(toList());
  }

  /**
   * Refuses a delivery that is not all there. A correction takes no excuse for a part: it would
   * delete the rows of the part that is missing.
   */
  public void requireWhole(LoadOptions options) {
    if (options.replace && !listed.beingCopied().isEmpty()) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "%s is still being copied, and --replace would delete its rows; no row was changed. Run"
              + " the same command once it is complete",
          listed.beingCopied().get(0));
    }
    if (listed.files().isEmpty()) {
      if (!options.mayFindNothing()) {
        throw Advice.nothingThere("No input file at " + String.join(", ", inputs), options);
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
    } else if (!listed.missing().isEmpty() && !options.mayFindNothing()) {
      throw new SaltloadException(
          SaltloadException.Kind.NOTHING_THERE,
          "No input file at %s; check the path, or run the same command once the delivery is whole",
          String.join(", ", listed.missing()));
    }
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!listed.files().isEmpty() && !listed.missing().isEmpty()) {
      warnings.add("No input file at " + String.join(", ", listed.missing()));
    }
    listed
        .beingCopied()
        .forEach(file -> warnings.add("Passed over " + file + ", which is still being copied"));
    return warnings;
  }

  public void requireClosed(Configuration conf) throws IOException {
    Optional<SourceFile> open = OpenFiles.firstAmong(conf, files());
    if (open.isPresent()) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "%s is still open for writing, so no row was loaded; run the same command once it is"
              + " closed. If its writer has died, hdfs debug recoverLease closes it",
          open.get().shownPath());
    }
  }

  public void requireUnchanged(Configuration conf) throws IOException {
    List<String> paths = new ArrayList<>(inputs);
    late.forEach(file -> paths.add(file.path().toString()));
    List<SourceFile> now = new InputFiles(conf, paths).files();
    Set<String> before = files().stream().map(SourceFile::fingerprint).collect(toSet());
    Set<String> after = now.stream().map(SourceFile::fingerprint).collect(toSet());
    Optional<SourceFile> changed =
        Stream.concat(files().stream(), now.stream())
            .filter(
                file -> !before.contains(file.fingerprint()) || !after.contains(file.fingerprint()))
            .findFirst();
    if (changed.isPresent()) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "The input changed during the load, at %s, so no row was loaded; run the same command"
              + " once it is complete",
          changed.get().shownPath());
    }
    requireClosed(conf);
  }
}
