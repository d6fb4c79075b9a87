package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.build.rows.RowOptions;
import io.saltload.input.record.Names;
import io.saltload.internal.Printable;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.Column;
import io.saltload.write.Allowance;
import io.saltload.write.TableOptions;
import io.saltload.write.load.plan.LoadOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Turns the command line of HBase's ImportTsv into the options of a load. */
final class ImportTsvReader {
  private static final String KEY = "HBASE_ROW_KEY";
  private static final String COLUMNS = "importtsv.columns";
  private static final String SEPARATOR = "importtsv.separator";
  private static final String MAPPER = "importtsv.mapper.class";
  private static final String STOCK_MAPPERS =
      "org\\.apache\\.hadoop\\.hbase\\.mapreduce\\.TsvImporter(Text)?Mapper";

  private static final Set<String> OTHER_SPECIAL_COLUMNS =
      Set.of("HBASE_TS_KEY", "HBASE_ATTRIBUTES_KEY", "HBASE_CELL_VISIBILITY", "HBASE_CELL_TTL");
  private static final List<String> OTHER_SETTINGS =
      List.of(
          "importtsv.timestamp",
          "credentials_location",
          "textinputformat.record.delimiter",
          "mapreduce.input.pathFilter.class");
  private static final Set<String> KNOWN_SETTINGS =
      Set.of(
          COLUMNS,
          SEPARATOR,
          MAPPER,
          "importtsv.bulk.output",
          "importtsv.dry.run",
          "importtsv.log.bad.lines",
          "importtsv.skip.bad.lines",
          "importtsv.skip.empty.columns");

  private ImportTsvReader() {}

  static LoadOptions read(Arguments args) {
    Configuration conf = args.conf;
    if (args.operands.size() != 2) {
      throw badOptions(
          "importtsv needs a table and an input after its -D options, but has %s; see --help",
          args.operands.isEmpty() ? "neither" : Names.show(args.operands));
    }
    requireDoable(conf);
    LoadOptions load = new LoadOptions(new TableOptions(TableAdmin.name(args.operands.get(0))));
    load.inputs = List.of(args.operands.get(1));
    OptionReader.ways(args, load);
    load.hfilesTo = conf.get("importtsv.bulk.output");
    if (load.hfilesTo != null) {
      load.mode = LoadOptions.Mode.BULK;
    }
    load.table.noCreate =
        load.hfilesTo == null || !conf.get("create.table", "yes").equalsIgnoreCase("yes");
    load.table.keyTemplate = "{" + KEY + "}";
    load.table.ignoresLayout = true;
    load.input.isImportTsv = true;
    load.input.delimiter = separator(conf.get(SEPARATOR, "\t"));
    columns(conf.get(COLUMNS, ""), load);
    load.rows.skipEmptyCells = conf.getBoolean("importtsv.skip.empty.columns", false);
    load.rows.onConflict = RowOptions.OnConflict.LAST;
    load.budget =
        new Allowance(
            "-Dimporttsv.skip.bad.lines",
            conf.getBoolean("importtsv.skip.bad.lines", false) ? "100%" : "0");
    load.dryRun = conf.getBoolean("importtsv.dry.run", false);
    // Scripts count on each run to write, as after they have truncated the table.
    load.force = true;
    return load;
  }

  private static void requireDoable(Configuration conf) {
    Stream.of(
            OTHER_SETTINGS.stream().filter(name -> conf.get(name) != null),
            Stream.of(MAPPER)
                .filter(
                    name ->
                        conf.get(name) != null && !conf.getTrimmed(name).matches(STOCK_MAPPERS)),
            Arrays.stream(conf.getTrimmedStrings(COLUMNS)).filter(OTHER_SPECIAL_COLUMNS::contains),
            conf.getValByRegex("^importtsv\\.").keySet().stream()
                .filter(name -> !KNOWN_SETTINGS.contains(name)))
        .flatMap(names -> names)
        .findFirst()
        .ifPresent(
            name -> {
              throw badOptions(
                  "Saltload's importtsv cannot do %s; leave it out, or run HBase's own ImportTsv",
                  name);
            });
  }

  private static char separator(String text) {
    if (text.getBytes(UTF_8).length != 1) {
      throw badOptions(
          "Cannot use %s %s; pass one byte, such as a comma, or a tab itself",
          SEPARATOR, Printable.quote(text));
    }
    return text.charAt(0);
  }

  /** Each is the key, {@code FAMILY:QUALIFIER}, or a family alone for its empty qualifier. */
  private static void columns(String listed, LoadOptions load) {
    List<String> names = new ArrayList<>();
    List<RowOptions.Pick> picks = new ArrayList<>();
    Set<Column> stored = new TreeSet<>();
    for (String item : listed.split(",", -1)) {
      String[] parts = item.strip().split(":", 2);
      Column column = new Column(parts[0], parts.length > 1 ? parts[1] : "");
      names.add(item.strip().equals(KEY) ? KEY : "field " + (names.size() + 1));
      if (!item.strip().equals(KEY)) {
        picks.add(new RowOptions.Pick(names.get(names.size() - 1), column));
        stored.add(column);
      }
    }
    if (names.size() != picks.size() + 1
        || picks.isEmpty()
        || stored.size() < picks.size()
        || stored.stream().anyMatch(column -> column.family().isEmpty())) {
      throw badOptions(
          "Cannot use -D%s=%s; name %s once, and each other field's column once, as in %3$s,d:name",
          COLUMNS, Printable.quote(listed), KEY);
    }
    load.input.fieldNames = names;
    load.rows.picks = picks;
    load.rows.family = picks.get(0).column.family();
  }
}
