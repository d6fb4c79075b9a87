package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.build.BuildResult;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.InputHeads;
import io.saltload.input.InputSample;
import io.saltload.input.files.Folders;
import io.saltload.input.record.Allow;
import io.saltload.input.record.Names;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.TableLayout;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Refuses options that load without a fault, but most likely not as they were meant. Each message
 * names what settles it.
 */
final class Suspicions {
  private static final Pattern TYPE_SUFFIX =
      Pattern.compile(
          "(?i)[^:]*:.*:(string|text|varchar|bool|boolean|short|int|integer|long|bigint|float|double|decimal|date|timestamp|binary)");

  private Suspicions() {}

  static void requireNoNestedRecords(InputSample sample, LoadOptions options, TableLayout layout) {
    String array = sample.nestedRecords().orElse(null);
    List<String> inKey =
        Stream.concat(options.input.timeColumns.stream(), layout.keys().idColumns().stream())
            .collect(toList());
    if (array == null || options.input.records != null || options.allows(Allow.NESTED_RECORDS)) {
      return;
    }
    boolean loadsAsItIs =
        Names.findAll(
                sample.heads.namesOf(sample.heads.inputs().get(0), sample.looseNames()), inKey)
            != null;
    if (!loadsAsItIs
        || !options.rows.qualifiersOf(array).isEmpty()
        || options.rows.picks.stream()
            .anyMatch(pick -> Names.find(sample.looseNames(), pick.name) < 0)) {
      throw badOptions(
          "The records seem to be the items of the array %s; pass --records %s to load those%s",
          Printable.quote(array),
          array,
          loadsAsItIs
              ? ", or " + Allow.NESTED_RECORDS.option() + " to store the array in one cell"
              : "");
    }
  }

  static void requireNoTypeInName(LoadOptions options) {
    for (RowOptions.Pick pick : options.rows.picks) {
      if (TYPE_SUFFIX.matcher(pick.column.toString()).matches()
          && !TYPE_SUFFIX.matcher("d:" + pick.name).matches()
          && !options.input.isImportTsv
          && !options.allows(Allow.COLON_NAMES)) {
        throw badOptions(
            "--columns would store %s in the column %s, as all after the family is a name. Give"
                + " types in --types, or pass %s if that name is meant",
            Printable.quote(pick.name),
            Printable.quote(pick.column.toString()),
            Allow.COLON_NAMES.option());
      }
    }
  }

  /**
   * A JSON field may be rare, so its absence is a slip only if the records have one of nearly its
   * name.
   */
  static void requireNamedColumns(LoadOptions options, InputSample sample, BuildResult built) {
    List<String> named =
        Stream.concat(
                options.rows.picks.stream().map(pick -> pick.name),
                options.table.types.keySet().stream())
            .collect(toList());
    Set<String> stored = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    built.columns.forEach(column -> stored.add(column.substring(column.indexOf(':') + 1)));
    for (String name : options.allows(Allow.ABSENT_COLUMNS) ? List.<String>of() : named) {
      if (Names.find(sample.looseNames(), name) < 0
          && !stored.contains(name)
          && options.rows.qualifiersOf(name).stream().noneMatch(stored::contains)) {
        sample.looseNames().stream()
            .filter(
                field ->
                    Names.find(named, field) < 0
                        && resemble(field.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)))
            .findFirst()
            .ifPresent(
                field -> {
                  throw badOptions(
                      "No record has the field %s, which an option names, but they have %s; no row"
                          + " was loaded. Mend the name, or pass %s if later records will have it",
                      Printable.quote(name), Printable.quote(field), Allow.ABSENT_COLUMNS.option());
                });
      }
    }
  }

  private static boolean resemble(String field, String name) {
    return field.endsWith("." + name)
        || field.startsWith(name + ".")
        || new LevenshteinDistance(Math.min(2, name.length() / 2)).apply(field, name) >= 0;
  }

  /** Records that differ only in a folder which is no column would pass for duplicates. */
  static void requireNoLostFolder(InputSample sample, BuildResult built) {
    for (String name : built.counts.duplicates == 0 ? List.<String>of() : foldersLeftOut(sample)) {
      if (sample.heads.files().stream().map(file -> Folders.of(file).get(name)).distinct().count()
          > 1) {
        throw badOptions(
            "This older table leaves the folder %s out, so %,d record(s) pass for duplicates; no"
                + " row was loaded. Name it in --columns, or load one such folder at a time if they"
                + " are",
            Printable.quote(name + "="), built.counts.duplicates);
      }
    }
  }

  static List<String> foldersLeftOut(InputSample sample) {
    InputHeads heads = sample.heads;
    return heads.files().stream()
        .filter(file -> !heads.opener.options.isImportTsv)
        .flatMap(
            file ->
                Folders.of(file).keySet().stream()
                    .filter(name -> Names.find(heads.namesOf(file, sample.looseNames()), name) < 0))
        .distinct()
        .collect(toList());
  }
}
