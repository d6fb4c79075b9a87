package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.build.HFileWriter;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.record.Allow;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.Printable;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.Cluster;
import io.saltload.job.SplitAlgorithms;
import io.saltload.proof.Verdict;
import io.saltload.write.Allowance;
import io.saltload.write.Safeguards;
import io.saltload.write.TableOptions;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.SourceTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns arguments into the typed options of a table or a load, and refuses bad ones. */
final class OptionReader {

  private enum Cells {
    COLUMNS,
    PACKED
  }

  private enum KeyOrder {
    TIME_FIRST,
    ID_FIRST
  }

  private OptionReader() {}

  static TableOptions table(Arguments args) {
    args.require(Flag.TABLE);
    TableOptions table = new TableOptions(TableAdmin.name(args.text(Flag.TABLE, "")));
    table.buckets = args.number(Flag.BUCKETS, 1, KeyLayout.MAX_BUCKETS);
    table.idColumns = args.has(Flag.ID) ? args.names(Flag.ID) : null;
    table.keyOrder =
        args.choice(Flag.KEY_ORDER, KeyOrder.class)
            .map(order -> order == KeyOrder.ID_FIRST ? KeyFormat.ID_FIRST : KeyFormat.TIME_FIRST)
            .orElse(null);
    table.keyTemplate = args.text(Flag.KEY_TEMPLATE);
    table.zone = args.has(Flag.ZONE) ? args.zone : null;
    Stream.of(Flag.ID, Flag.BUCKETS, Flag.KEY_ORDER)
        .forEach(other -> args.refuseTogether(Flag.KEY_TEMPLATE, other));
    // Made here only so that a mistake is refused before anything connects.
    table.template(args.zone);
    table.cells =
        args.choice(Flag.CELLS, Cells.class)
            .map(cells -> cells == Cells.PACKED ? CellFormat.PACKED : CellFormat.COLUMNS)
            .orElse(null);
    table.typesFromSchema =
        args.names(Flag.TYPES).equals(List.of("schema")) && args.command != Command.CREATE;
    table.types = table.typesFromSchema ? Map.of() : types(args.names(Flag.TYPES));
    table.regions = args.number(Flag.REGIONS, 1, SplitPlan.MAX_REGIONS);
    table.splits = splits(args, table.regions);
    table.families = args.all(Flag.FAMILY);
    table.noCreate = args.has(Flag.NO_CREATE);
    table.allowsOtherKeys = args.allowed().contains(Allow.OTHER_KEYS);
    Map<String, String> settings = new HashMap<>();
    for (String setting : FamilySettings.SETTINGS) {
      Optional.ofNullable(args.text(Flag.named(setting).orElseThrow()))
          .ifPresent(value -> settings.put(setting, value));
    }
    table.familySettings = settings;
    // Parsed here only so that a bad setting is refused before anything connects.
    Stream.concat(Stream.of(FamilySettings.DEFAULT), table.families.stream())
        .forEach(family -> FamilySettings.parse(family, settings));
    if (table.families.stream().map(FamilySettings::nameOf).distinct().count()
        < table.families.size()) {
      throw badOptions("--family names one family twice; give each once");
    }
    return table;
  }

  private static Map<String, ValueType> types(List<String> items) {
    Map<String, ValueType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String item : items) {
      int equals = item.lastIndexOf('=');
      String word = equals > 0 ? item.substring(equals + 1).strip() : "";
      ValueType type =
          Arrays.stream(ValueType.values())
              .filter(known -> known.word().equalsIgnoreCase(word))
              .findFirst()
              .orElse(null);
      if (type == null) {
        throw badOptions(
            "Cannot use %s in --types; write COL=TYPE with one of %s, or in a load schema alone",
            Printable.quote(item),
            Arrays.stream(ValueType.values()).map(ValueType::word).collect(joining(", ")));
      }
      if (types.put(item.substring(0, equals).strip(), type) != null) {
        throw badOptions(
            "--types names %s twice; give each column once",
            Printable.quote(item.substring(0, equals)));
      }
    }
    return types;
  }

  private static @Nullable SplitPlan splits(Arguments args, @Nullable Integer regions) {
    args.refuseTogether(Flag.SPLITS, Flag.SPLITS_FILE, Flag.SPLIT_ALGORITHM);
    args.refuseTogether(Flag.SPLITS, Flag.SPLITS_FILE, Flag.REGIONS);
    List<String> range = args.items(Flag.SPLIT_RANGE);
    if (!range.isEmpty() && (range.size() != 2 || !args.has(Flag.SPLIT_ALGORITHM))) {
      throw badOptions("--split-range takes FIRST,LAST, and needs --split-algorithm");
    }
    if (args.has(Flag.SPLIT_ALGORITHM)) {
      return SplitAlgorithms.split(
          args.conf,
          args.text(Flag.SPLIT_ALGORITHM, ""),
          regions == null ? TableOptions.DEFAULT_REGIONS : regions,
          range);
    }
    if (args.has(Flag.SPLITS_FILE)) {
      String file = args.text(Flag.SPLITS_FILE, "");
      List<String> keys =
          JobFile.text(Flag.SPLITS_FILE, file, args.conf)
              .lines()
              .filter(line -> !line.isBlank())
              .map(String::strip)
              .collect(toList());
      if (keys.isEmpty()) {
        throw badOptions("%s holds no split key; write one a line", file);
      }
      return SplitPlan.parse(keys);
    }
    return args.has(Flag.SPLITS)
        ? SplitPlan.parse(args.items(Flag.SPLITS).stream().map(String::strip).collect(toList()))
        : null;
  }

  static LoadOptions load(Arguments args) {
    if (!args.has(Flag.SOURCE_TABLE)) {
      args.require(Flag.TABLE, Flag.INPUT);
    }
    return loadOfAnyInput(args);
  }

  static LoadOptions loadOfAnyInput(Arguments args) {
    return load(args, statedFamily(args).orElse(FamilySettings.DEFAULT));
  }

  /**
   * Returns a maker of fresh options, which the table that they read has completed if there is one.
   */
  static Supplier<LoadOptions> loadOn(Cluster cluster, Arguments args) throws IOException {
    LoadOptions stated = load(args);
    if (stated.sourceTable == null) {
      return () -> load(args);
    }
    SourceTable source = new SourceTable(cluster, stated.sourceTable, stated.table.name);
    // To name one of the source's families is to change its settings, not to move columns into it.
    String family =
        statedFamily(args)
            .filter(name -> args.has(Flag.COLUMNS) || !source.hasFamily(name))
            .orElse(source.family);
    return () -> source.complete(load(args, family));
  }

  private static Optional<String> statedFamily(Arguments args) {
    return args.all(Flag.FAMILY).stream().findFirst().map(FamilySettings::nameOf);
  }

  private static LoadOptions load(Arguments args, String family) {
    LoadOptions load = new LoadOptions(table(args));
    if (args.has(Flag.SOURCE_TABLE)) {
      Stream.of(
              Flag.INPUT,
              Flag.ONLY_NEW,
              Flag.MIN_AGE,
              Flag.FORMAT,
              Flag.LINE_PATTERN,
              Flag.DUPLICATES)
          .forEach(other -> args.refuseTogether(Flag.SOURCE_TABLE, other));
      load.sourceTable = TableAdmin.name(args.text(Flag.SOURCE_TABLE, ""));
    } else if (args.has(Flag.FROM) || args.has(Flag.TO) || args.has(Flag.ID)) {
      args.require(Flag.TIME);
    }
    load.inputs = args.all(Flag.INPUT);
    InputOptionReader.fill(args, load.input);
    rows(args, load.rows, family);
    Map<String, ValueType> types = new TreeMap<>();
    load.table.types.forEach(
        (name, type) ->
            (load.rows.qualifiersOf(name).isEmpty() ? List.of(name) : load.rows.qualifiersOf(name))
                .forEach(qualifier -> types.put(qualifier, type)));
    load.table.types = types;
    load.rows.statedTypes.putAll(types);
    load.budget = new Allowance(Flag.MAX_REJECTS.toString(), args.text(Flag.MAX_REJECTS, "0"));

    load.onlyNew = args.has(Flag.ONLY_NEW);
    load.onChange = args.choice(Flag.ON_CHANGE, LoadOptions.OnChange.class).orElse(null);
    load.minAge = args.duration(Flag.MIN_AGE);
    load.strictColumns = args.has(Flag.STRICT_COLUMNS);
    ways(args, load);
    load.replace = args.has(Flag.REPLACE);
    load.dryRun = args.has(Flag.DRY_RUN);
    load.allowEmpty = args.has(Flag.ALLOW_EMPTY);
    load.allowMissing = args.has(Flag.ALLOW_MISSING);
    load.force = args.has(Flag.FORCE);

    load.loadId = args.text(Flag.LOAD_ID);
    if (load.loadId != null && !load.loadId.matches("\\w[\\w.:+=@-]{0,199}")) {
      throw badOptions(
          "Cannot use --load-id %s; use up to 200 letters, digits and _ . : + = @ -",
          Printable.quote(load.loadId));
    }
    requireSoundReplace(args);
    args.refuseTogether(Flag.ONLY_NEW, Flag.FORCE);
    if (args.has(Flag.ON_CHANGE) && !args.states(Flag.ONLY_NEW)) {
      throw badOptions("--on-change needs --only-new; add that, or leave it out");
    }
    return load;
  }

  /** Reads how a load builds, commits, proves and saves, none of which decides a row. */
  static void ways(Arguments args, LoadOptions load) {
    load.safeguards = safeguards(args);
    load.mode = args.choice(Flag.MODE, LoadOptions.Mode.class).orElse(null);
    load.proof = args.choice(Flag.VERIFY, Verdict.Method.class).orElse(Verdict.Method.FULL);
    load.writer = args.choice(Flag.WRITER, HFileWriter.class).orElse(HFileWriter.ROWS);
    load.workDir = args.text(Flag.WORK_DIR);
  }

  private static void requireSoundReplace(Arguments args) {
    // A replace would delete the rows of the files that were passed over.
    args.refuseTogether(Flag.REPLACE, Flag.ONLY_NEW);
    args.refuseTogether(Flag.REPLACE, Flag.MIN_AGE);
    if (args.has(Flag.REPLACE)
        && !args.has(Flag.ID_VALUE)
        && !args.has(Flag.WHERE)
        && !(args.has(Flag.FROM) && args.has(Flag.TO))) {
      throw badOptions(
          "--replace needs --from and --to, the window whose older rows may be deleted");
    }
    for (Flag flag : List.of(Flag.ID_VALUE, Flag.WHERE, Flag.MAX_REMOVED)) {
      if (args.has(flag)
          && !args.has(Flag.REPLACE)
          && !(flag == Flag.MAX_REMOVED && args.has(Flag.ON_CHANGE))) {
        throw badOptions("In a load, %s needs --replace; add that, or leave it out", flag);
      }
    }
  }

  /** Reads which rows of a table a job is to read. */
  static UpkeepOptions chosenRows(Arguments args) {
    UpkeepOptions options = new UpkeepOptions(table(args));
    options.workDir = args.text(Flag.WORK_DIR);
    options.window = args.window();
    options.idValues = args.all(Flag.ID_VALUE);
    options.where = args.all(Flag.WHERE);
    return options;
  }

  static Safeguards safeguards(Arguments args) {
    String most = args.text(Flag.MAX_REMOVED);
    return new Safeguards(
        !args.has(Flag.NO_UNDO),
        most == null ? null : new Allowance(Flag.MAX_REMOVED.toString(), most),
        args.allowed());
  }

  private static void rows(Arguments args, RowOptions rows, String family) {
    rows.family = family;
    rows.skipEmptyCells = args.has(Flag.SKIP_EMPTY_CELLS);
    rows.onConflict =
        args.choice(Flag.ON_CONFLICT, RowOptions.OnConflict.class)
            .orElse(RowOptions.OnConflict.FAIL);
    rows.duplicates = args.choice(Flag.DUPLICATES, RowOptions.Duplicates.class).orElse(null);
    rows.window = args.window();
    rows.idValues = args.all(Flag.ID_VALUE);
    rows.where = args.all(Flag.WHERE);
    rows.picks =
        args.names(Flag.COLUMNS).stream().map(item -> pick(item, rows.family)).collect(toList());
    Set<Column> stored = new TreeSet<>();
    for (RowOptions.Pick pick : rows.picks) {
      if (pick.column.qualifier().equals(OwnColumns.TIME)) {
        throw badOptions(
            "A load never stores %s; leave it out of --columns, or give it another name there",
            OwnColumns.TIME);
      }
      if (!stored.add(pick.column)) {
        throw badOptions(
            "--columns stores two columns as %s; give each a name of its own", pick.column);
      }
    }
  }

  /** Parses {@code COL}, {@code COL=NAME}, {@code COL=FAMILY:NAME} or {@code COL=FAMILY:}. */
  private static RowOptions.Pick pick(String item, String defaultFamily) {
    int equals = item.lastIndexOf('=');
    String name = (equals < 0 ? item : item.substring(0, equals)).strip();
    String[] target = (equals < 0 ? "" : item.substring(equals + 1)).split(":", 2);
    String qualifier = target[target.length - 1].strip();
    return new RowOptions.Pick(
        name,
        new Column(
            target.length == 2 ? target[0].strip() : defaultFamily,
            qualifier.isEmpty() ? name : qualifier));
  }
}
