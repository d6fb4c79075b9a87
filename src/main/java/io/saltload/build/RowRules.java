package io.saltload.build;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.input.Dialect;
import io.saltload.input.InputOptions;
import io.saltload.input.Limits;
import io.saltload.input.Names;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.input.TimeInference;
import io.saltload.input.TimeReader;
import io.saltload.key.ByteText;
import io.saltload.key.KeyLayout;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;

/** Everything that decides which row a record becomes. */
public final class RowRules {
  public final InputOptions input;
  public final RowOptions options;
  public final KeyLayout keys;
  public final List<String> timeFormats;

  /** The columns seen while planning, which rows name by number to keep the shuffle small. */
  final List<Column> dictionary;

  final int maxCellBytes;

  /** Checks the options against every header and the sample, and chooses how times are read. */
  public RowRules(
      Configuration conf, InputOptions input, RowOptions options, KeyLayout keys, Survey survey) {
    this.input = input;
    this.options = options;
    this.keys = keys;
    // Puts meet this limit, but a bulk load would slip past it.
    int cellLimit =
        conf.getInt(
            ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY,
            ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT);
    maxCellBytes = cellLimit > 0 ? cellLimit : Integer.MAX_VALUE;
    SortedSet<Column> columns = new TreeSet<>();
    Set<Dialect> checked = new HashSet<>();
    for (SourceFile file : survey.files()) {
      Dialect dialect = survey.preamble(file).dialect;
      if (checked.add(dialect)) {
        List<String> names = dialect.json ? survey.jsonNames() : dialect.names;
        if (!names.isEmpty()) {
          requireNames(file, names, dialect.json);
        }
        columns.addAll(columnsFor(names).keySet());
      }
    }
    dictionary = columns.stream().limit(Limits.COLUMNS).collect(toList());
    timeFormats =
        input.timeFormats.isEmpty()
            ? List.of(TimeInference.choose(survey.times()))
            : input.timeFormats;
  }

  private void requireNames(SourceFile file, List<String> names, boolean json) {
    requireNames(file, names, "--time", input.timeColumns);
    requireNames(file, names, "--id", keys.idColumns());
    // A JSON field may be rare enough to miss the sample.
    if (!json) {
      requireNames(
          file,
          names,
          "--columns",
          options.picks.stream().map(pick -> pick.name).collect(toList()));
    }
  }

  private static void requireNames(
      SourceFile file, List<String> names, String option, List<String> wanted) {
    for (String name : wanted) {
      if (Names.find(names, name) < 0) {
        throw badOptions(
            "%s has no column %s, which %s needs; its columns are %s",
            file.shownPath(), ByteText.quote(name), option, Names.show(names));
      }
    }
  }

  /**
   * Returns the columns that a record with these names is stored in, each with its field's index.
   */
  SortedMap<Column, Integer> columnsFor(List<String> names) {
    SortedMap<Column, Integer> columns = new TreeMap<>();
    if (options.picks.isEmpty()) {
      List<String> qualifiers = new ArrayList<>(names);
      Stream.concat(input.timeColumns.stream(), keys.idColumns().stream())
          .filter(spelling -> Names.find(names, spelling) >= 0)
          .forEach(spelling -> qualifiers.set(Names.find(names, spelling), spelling));
      IntStream.range(0, names.size())
          .filter(i -> !names.get(i).isEmpty())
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

  public boolean timeFormatWasInferred() {
    return input.timeFormats.isEmpty();
  }

  public TimeReader timeReader() {
    return new TimeReader(timeFormats, timeFormatWasInferred(), ZoneId.of(input.zone));
  }
}
