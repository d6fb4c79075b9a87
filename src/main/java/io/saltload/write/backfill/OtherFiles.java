package io.saltload.write.backfill;

import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/**
 * The files of a pattern, outside a replace's range, that have given its windows late records.
 * Unless it reads them too, it deletes those rows.
 */
final class OtherFiles {
  private final TableWork table;
  private final LoadOptions options;
  private final List<SourceFile> present;
  private final KnownFiles known;
  private final KnownFiles gone;

  private OtherFiles(
      TableWork table, LoadOptions options, PatternFiles files, List<WriteRecord> loads)
      throws IOException {
    this.table = table;
    this.options = options;
    List<String> anyTime = Windows.inputsAtAnyTime(options.inputs);
    Delivery all = Delivery.list(table.cluster.conf(), anyTime);
    present = all.files().stream().filter(file -> !files.names(file)).collect(toList());
    known = new KnownFiles(all.only(present), options, table);
    Set<Path> seen =
        all.files().stream().map(SourceFile::path).collect(Collectors.toCollection(HashSet::new));
    Predicate<SourceFile> isOther =
        matcherOf(anyTime)
            .and(
                matcherOf(
                        Windows.inputsFor(
                            options.rows.window, options.inputs, ZoneId.of(options.input.zone)))
                    .negate());
    List<SourceFile> missing = new ArrayList<>();
    for (WriteRecord load : loads) {
      table.ledger.fileLists().of(load).stream()
          .filter(file -> seen.add(file.path()) && isOther.test(file))
          .forEach(missing::add);
    }
    gone = new KnownFiles(all.only(missing), options, table);
  }

  /** Returns them for each window. */
  static List<List<SourceFile>> of(
      List<TimeWindow> spans, TableWork table, LoadOptions options, PatternFiles files)
      throws IOException {
    List<WriteRecord> loads =
        table.ledger.history().writes.stream()
            .filter(
                write ->
                    write.stands()
                        && write.files > 0
                        && write.touches(RowScope.of(options.rows.window)))
            .collect(toList());
    return loads.isEmpty()
        ? Collections.nCopies(spans.size(), List.of())
        : spans.stream()
            .map(new OtherFiles(table, options, files, loads)::givingTo)
            .collect(toList());
  }

  /**
   * A file that has gone may have been renamed or written anew, so all that its folder holds stands
   * in for it.
   */
  private List<SourceFile> givingTo(TimeWindow span) {
    Set<SourceFile> giving = new LinkedHashSet<>(known.givingRecordsTo(span));
    for (SourceFile lost : gone.givingRecordsTo(span)) {
      List<SourceFile> beside =
          present.stream()
              .filter(file -> file.path().getParent().equals(lost.path().getParent()))
              .collect(toList());
      if (beside.isEmpty() && !options.allowMissing) {
        throw new SaltloadException(
            SaltloadException.Kind.NOTHING_THERE,
            "%s is gone, and --replace would delete the late rows that it may have given to %s; no"
                + " row was changed. Put it back, or pass --allow-missing to let them go",
            lost.shownName(),
            span);
      }
      giving.addAll(beside);
    }
    return List.copyOf(giving);
  }

  /** Matches the files that some inputs would name if they were there. */
  private Predicate<SourceFile> matcherOf(List<String> inputs) throws IOException {
    List<GlobPattern> globs = new ArrayList<>();
    for (String input : inputs) {
      Path path = InputFiles.path("--input", input);
      globs.add(
          new GlobPattern(path.getFileSystem(table.cluster.conf()).makeQualified(path).toString()));
    }
    return file ->
        Stream.iterate(file.path(), Objects::nonNull, Path::getParent)
            .anyMatch(path -> globs.stream().anyMatch(glob -> glob.matches(path.toString())));
  }
}
