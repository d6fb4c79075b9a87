package io.saltload.build.rows;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.InputSample;
import io.saltload.input.record.Blame;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.Input;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.source.RecordSource;
import io.saltload.input.time.TimeInference;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.CellMaker;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Everything that decides which row a record becomes. */
public final class RowRules {
  public final InputOptions input;
  public final RowOptions options;
  public final KeyLayout keys;
  public final CellFormat cells;
  public final List<String> timeFormats;

  /**
   * The stored columns seen while planning, which rows name by number to keep the shuffle small.
   */
  public final List<Column> dictionary;

  /** The columns that name=value folders fill. */
  final List<Column> folderColumns = new ArrayList<>();

  public final ColumnChoice choice;

  /** The columns in the files' headers and the sample, as users name them. */
  public final transient Set<String> plannedColumns = new TreeSet<>();

  /** The only ids that records may have. */
  final RowScope onlyIds;

  final int maxCellBytes;
  final IdSlips idSlips;
  private final Spellings spellings;

  /** That of all sampled times, or else empty. */
  final String timeShape;

  /** Those that the table has. */
  final Set<String> families;

  /** Checks the options against every header and the sample, and chooses how times are read. */
  public RowRules(
      Configuration conf,
      InputOptions input,
      RowOptions options,
      TableLayout layout,
      Set<String> families,
      List<String> earlierQualifiers,
      InputSample sample) {
    this.families = families;
    this.input = input;
    this.options = options;
    keys = layout.keys();
    cells = layout.cells();
    maxCellBytes = CellMaker.mostBytes(conf);
    choice = sample.heads.opener.choice;
    spellings = new Spellings(earlierQualifiers, sample);
    idSlips = new IdSlips(keys.idColumns(), options, cells.types());
    timeShape = sample.timeShape().orElse("");
    if (options.duplicates == RowOptions.Duplicates.KEEP && !keys.hashesContent()) {
      throw badOptions(
          "--duplicates keep is for a table without id columns, but this one has a row for each %s;"
              + " leave it out",
          keys.template().isPresent()
              ? "key of its template"
              : "time and " + String.join(",", keys.idColumns()));
    }
    int width = Math.max(1, keys.idColumns().size());
    List<List<String>> ids = new ArrayList<>(RowScope.idsWhere(keys.idColumns(), options.where));
    for (int i = 0; i + width <= options.idValues.size(); i += width) {
      ids.add(options.idValues.subList(i, i + width));
    }
    onlyIds = new RowScope(TimeWindow.ALL, ids);
    SortedSet<Column> stored = new TreeSet<>();
    Set<List<Object>> fitting = new HashSet<>();
    Blame blame = new Blame();
    for (Input listed : sample.heads.inputs()) {
      RecordSource source = sample.heads.of(listed).source;
      List<Object> kind = List.of(source, sample.heads.opener.foldersOf(listed).keySet());
      if (!fitting.contains(kind)) {
        plan(listed, sample, stored)
            .ifPresentOrElse(refusal -> blame.add(listed, refusal), () -> fitting.add(kind));
      }
    }
    blame.throwFirst();
    dictionary = stored.stream().limit(Limits.COLUMNS).collect(toList());
    timeFormats =
        input.timeFormats.isEmpty() && !input.timeColumns.isEmpty()
            ? TimeInference.choose(sample.times())
            : input.timeFormats;
  }

  /**
   * Adds a file's cells to those that are stored, or returns why its names do not fit the options.
   */
  private Optional<SaltloadException> plan(Input listed, InputSample sample, Set<Column> stored) {
    RecordSource source = sample.heads.of(listed).source;
    List<String> names = sample.heads.namesOf(listed, sample.looseNames());
    try {
      if (!source.names().orElse(sample.looseNames()).isEmpty()) {
        requireNames(listed, names, source.names().isEmpty() || source.types().isPresent());
      }
    } catch (SaltloadException refusal) {
      return Optional.of(refusal);
    }
    SortedMap<Column, Integer> fields = columnsFor(names);
    int firstFolder = source.names().map(List::size).orElse(0);
    Set<String> folders = sample.heads.opener.foldersOf(listed).keySet();
    fields.forEach(
        (column, field) -> {
          if (field >= firstFolder
              && folders.contains(names.get(field))
              && !folderColumns.contains(column)) {
            folderColumns.add(column);
          }
        });
    List<Column> own = List.copyOf(fields.keySet());
    own.forEach(column -> plannedColumns.add(column.toString()));
    stored.addAll(cells.encoderFor(own).cells());
    return Optional.empty();
  }

  private void requireNames(Input listed, List<String> names, boolean sampled) {
    requireNames(listed, names, "--time", input.timeColumns);
    requireNames(
        listed, names, keys.template().isPresent() ? "the key template" : "--id", keys.idColumns());
    // A JSON field may be rare enough to miss the sample, and a schema may have grown.
    if (!sampled) {
      requireNames(
          listed,
          names,
          "--columns",
          options.picks.stream().map(pick -> pick.name).collect(toList()));
    }
  }

  private static void requireNames(
      Input listed, List<String> names, String option, List<String> wanted) {
    for (String name : wanted) {
      if (Names.find(names, name) < 0) {
        throw badOptions(
            "%s has no column %s, which %s needs; its columns are %s",
            listed.shownName(), Printable.quote(name), option, Names.show(names));
      }
    }
  }

  /**
   * Returns the columns that a record with these names is stored in, each with its field's index.
   */
  SortedMap<Column, Integer> columnsFor(List<String> names) {
    SortedMap<Column, Integer> columns = new TreeMap<>();
    if (options.picks.isEmpty()) {
      List<String> qualifiers = Names.labelled(names);
      if (!OwnColumns.marks(names)) {
        spellings.applyTo(qualifiers);
      }
      List<String> inKey = keyColumns();
      inKey.stream()
          .filter(spelling -> !OwnColumns.ALL.contains(spelling.toLowerCase(Locale.ROOT)))
          .filter(spelling -> Names.find(names, spelling) >= 0)
          .forEach(spelling -> qualifiers.set(Names.find(names, spelling), spelling));
      if (OwnColumns.marks(names)) {
        return OwnColumns.columnsOf(qualifiers, options.family, inKey);
      }
      IntStream.range(0, names.size())
          .filter(i -> !qualifiers.get(i).isEmpty())
          .forEach(i -> columns.put(new Column(options.family, qualifiers.get(i)), i));
    }
    for (RowOptions.Pick pick : options.picks) {
      int field = Names.find(names, pick.name);
      if (field >= 0) {
        columns.put(pick.column, field);
      }
    }
    return columns;
  }

  /** Returns the time columns, and then those of the id or the template. */
  public List<String> keyColumns() {
    return Stream.concat(input.timeColumns.stream(), keys.idColumns().stream()).collect(toList());
  }

  /** Returns those of some stored columns that neither the key nor a folder fills. */
  public Set<String> valuesAmong(Set<String> columns) {
    Set<String> values = new HashSet<>(columns);
    columnsFor(keyColumns()).keySet().forEach(column -> values.remove(column.toString()));
    values.removeAll(folderColumnNames());
    return values;
  }

  public Set<String> folderColumnNames() {
    return folderColumns.stream().map(Column::toString).collect(toSet());
  }

  /** Returns whether identical records in one file become rows of their own. */
  public boolean keepsRepeats() {
    return keys.hashesContent() && options.duplicatesFor(input) == RowOptions.Duplicates.KEEP;
  }

  /** Returns where each of the time columns is stored, or nothing unless all are. */
  public List<Column> storedTimeColumns() {
    Map<Integer, Column> byField = new TreeMap<>();
    columnsFor(input.timeColumns).forEach((column, field) -> byField.putIfAbsent(field, column));
    return byField.size() == input.timeColumns.size() ? List.copyOf(byField.values()) : List.of();
  }

  public boolean timeFormatWasInferred() {
    return input.timeFormats.isEmpty();
  }

  public TimeReader timeReader() {
    return new TimeReader(
        timeFormats, timeFormatWasInferred(), ZoneId.of(input.zone), input.centuryStart);
  }
}
