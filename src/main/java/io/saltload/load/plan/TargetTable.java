package io.saltload.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.TableAdmin;
import io.saltload.key.ByteText;
import io.saltload.key.KeyLayout;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.load.options.TableOptions;
import io.saltload.mapping.RowOptions;
import io.saltload.mapping.RowRules;
import io.saltload.platform.Cluster;
import io.saltload.source.BadRecordException;
import io.saltload.source.InputSample;
import io.saltload.source.TimeSample;
import io.saltload.source.time.TimeReader;
import io.saltload.table.CellFormat;
import io.saltload.table.ColumnTypes;
import io.saltload.table.Regions;
import io.saltload.table.SplitPlan;
import io.saltload.table.TableLayout;
import io.saltload.table.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * The table that a command is to fill: as it is, or as it would be created. Only {@link #establish}
 * changes it.
 */
public final class TargetTable {

  /** Text becomes about twice its size on disk, which leaves a new region half full. */
  private static final long TEXT_BYTES_PER_REGION = 2L << 30;

  private static final int FEWEST_TIME_SAMPLES = 500;
  private static final int TIME_SAMPLES_PER_CUT = 20;

  public final TableDescriptor descriptor;
  public final TableLayout layout;
  public final boolean exists;
  private final Cluster cluster;
  private final TableOptions options;
  private final Set<String> families;
  private final boolean restatesIds;
  private final ColumnTypes storedTypes;
  private final Map<String, ValueType> types;

  private TargetTable(
      Cluster cluster,
      TableOptions options,
      Set<String> families,
      Map<String, ValueType> types,
      Optional<TableDescriptor> found)
      throws IOException {
    this.types = types;
    this.cluster = cluster;
    this.options = options;
    this.families = families;
    exists = found.isPresent();
    List<String> ids = options.idColumns == null ? List.of() : options.idColumns;
    if (found.isEmpty()) {
      if (options.noCreate) {
        throw badOptions(
            "Table %s does not exist; check --table, or leave out --no-create", options.name);
      }
      layout =
          TableLayout.create(
                  new KeyLayout(
                      options.buckets == null ? KeyLayout.MAX_BUCKETS : options.buckets, ids),
                  Objects.requireNonNullElse(options.cells, CellFormat.COLUMNS))
              .withTypes(types);
      descriptor = layout.storeIn(describe());
      restatesIds = false;
      storedTypes = ColumnTypes.NONE;
      return;
    }
    descriptor = found.get();
    requireFamilies();
    TableLayout current = TableLayout.of(descriptor, options.buckets, ids);
    if (options.cells != null && !options.cells.name().equals(current.cells().name())) {
      throw badOptions(
          "Table %s was created with --cells %s, which never changes; leave out --cells, or use"
              + " another table",
          options.name, current.cells().name());
    }
    current.requireOwnSalts(cluster.connection, options.name);
    restatesIds = options.idColumns != null && !current.hasIdColumns(ids);
    if (restatesIds && !TableAdmin.isEmpty(cluster.connection, options.name)) {
      throw badOptions(
          "Table %s holds rows keyed by %s, which --id %s contradicts; leave out --id, or use"
              + " another table",
          options.name, current.keys(), String.join(",", ids));
    }
    TypeChanges.requireUnused(cluster.connection, options.name, current, types);
    layout = (options.idColumns == null ? current : current.withIdColumns(ids)).withTypes(types);
    storedTypes = current.cells().types();
  }

  /**
   * Looks the table up and checks the options against it. It must have, or will get, these
   * families.
   */
  public static TargetTable inspect(Cluster cluster, TableOptions options, Set<String> families)
      throws IOException {
    return new TargetTable(
        cluster,
        options,
        families,
        options.types,
        TableAdmin.find(cluster.connection, options.name));
  }

  /**
   * Returns the table with the types that the input's schemas add, if the options ask for those.
   */
  public TargetTable typedBy(InputSample sample, RowOptions rows) throws IOException {
    return !options.typesFromSchema
        ? this
        : new TargetTable(
            cluster,
            options,
            families,
            TypeChanges.ofSchemas(sample.heads, rows, layout.cells().types()),
            exists ? Optional.of(descriptor) : Optional.empty());
  }

  public boolean addsTypes() {
    return exists && !layout.cells().types().equals(storedTypes);
  }

  boolean isNewlyTyped(String column) {
    return storedTypes.of(column) != layout.cells().types().of(column);
  }

  private TableDescriptor describe() {
    Map<String, String> texts = new LinkedHashMap<>();
    families.forEach(name -> texts.put(name, name));
    options.families.forEach(text -> texts.put(FamilySettings.nameOf(text), text));
    return TableDescriptorBuilder.newBuilder(options.name)
        .setColumnFamilies(
            texts.values().stream()
                .map(text -> FamilySettings.parse(text, options.familySettings))
                .collect(toList()))
        .build();
  }

  private void requireFamilies() {
    for (ColumnFamilyDescriptor family : describe().getColumnFamilies()) {
      if (!descriptor.hasColumnFamily(family.getName())) {
        throw badOptions(
            "Table %s has no family %s; pass --family with one of %s",
            options.name,
            family.getNameAsString(),
            descriptor.getColumnFamilyNames().stream().map(ByteText::print).collect(joining(", ")));
      }
    }
  }

  /**
   * Returns the options that an existing table does not follow, since they only shape a new one.
   */
  public List<String> unheededOptions() throws IOException {
    List<String> unheeded = new ArrayList<>();
    if (!exists) {
      return unheeded;
    }
    for (String text : options.families.isEmpty() ? families : options.families) {
      if (!FamilySettings.agrees(
          descriptor.getColumnFamily(FamilySettings.nameOf(text).getBytes(UTF_8)),
          text,
          options.familySettings)) {
        unheeded.add("the settings of family " + FamilySettings.nameOf(text));
      }
    }
    // Regions split as they grow, so more boundaries than were asked for are no disagreement.
    SplitPlan actual = Regions.of(cluster.connection, options.name).plan();
    if (options.splits != null
        ? !new HashSet<>(actual.printed()).containsAll(options.splits.printed())
        : options.regions != null && options.regions > actual.regions()) {
      unheeded.add("the region boundaries");
    }
    return unheeded;
  }

  public Ledger ledgerIn(Ledgers ledgers) {
    return ledgers.of(options.name, layout.tableId());
  }

  public boolean restatesIds() {
    return restatesIds;
  }

  /** Returns the table's regions, or those that it would get with no input to go by. */
  public Regions regions() throws IOException {
    if (exists) {
      return Regions.of(cluster.connection, options.name);
    }
    int buckets = layout.keys().buckets();
    return Regions.planned(
        options.splits != null
            ? options.splits
            : SplitPlan.bySalts(
                buckets,
                options.regions != null
                    ? options.regions
                    : Math.min(buckets, TableOptions.DEFAULT_REGIONS)));
  }

  /** Returns the table's regions, or those that it would get for this input. */
  public Regions regions(InputSample sample, RowRules rules) throws IOException {
    if (exists || options.splits != null) {
      return regions();
    }
    int buckets = layout.keys().buckets();
    long bySize =
        Math.min(sample.heads.textBytes() / TEXT_BYTES_PER_REGION, SplitPlan.MAX_REGIONS - buckets);
    int count =
        options.regions != null
            ? options.regions
            : evenCount(
                Math.max(Math.min(buckets, TableOptions.DEFAULT_REGIONS), (int) bySize),
                buckets,
                bySize > TableOptions.DEFAULT_REGIONS);
    return Regions.planned(
        count <= buckets
            ? SplitPlan.bySalts(buckets, count)
            : SplitPlan.bySaltsAndTimes(
                layout.keys(), count, sampleTimes(sample, rules, count / buckets)));
  }

  /** Raises a count that the input's size chose until every region gets the same share of salts. */
  private static int evenCount(int least, int buckets, boolean bySize) {
    return !bySize
        ? least
        : IntStream.iterate(least, count -> count + 1)
            .filter(count -> buckets % count == 0 || count % buckets == 0)
            .findFirst()
            .orElseThrow();
  }

  private static long[] sampleTimes(InputSample sample, RowRules rules, int cuts)
      throws IOException {
    TimeReader reader = rules.timeReader();
    LongStream.Builder times = LongStream.builder();
    for (String text :
        TimeSample.throughout(
            sample.heads, Math.max(FEWEST_TIME_SAMPLES, TIME_SAMPLES_PER_CUT * cuts))) {
      try {
        times.add(reader.read(text));
      } catch (BadRecordException unreadable) {
        // The build reports it.
      }
    }
    return times.build().filter(rules.options.window::contains).toArray();
  }

  /** Creates the table or restates its id columns and types, and returns it as it then is. */
  public TargetTable establish(SplitPlan splits) throws IOException {
    if (!exists) {
      // Checked again, since another driver may have created it first, with other options.
      return new TargetTable(
              cluster,
              options,
              families,
              types,
              Optional.of(TableAdmin.create(cluster.connection, descriptor, splits.keys())))
          .establish(splits);
    }
    if (restatesIds || addsTypes()) {
      try (Admin admin = cluster.connection.getAdmin()) {
        admin.modifyTable(layout.storeIn(descriptor));
      }
    }
    return this;
  }

  /**
   * Refuses to go on if the table was made anew, or another load restated its id columns or types.
   */
  public void requireUnchanged() throws IOException {
    TableLayout now =
        TableLayout.of(
            TableAdmin.require(cluster.connection, options.name),
            options.buckets,
            layout.keys().idColumns());
    if (!now.tableId().equals(layout.tableId())
        || !now.hasIdColumns(layout.keys().idColumns())
        || !now.cells().types().equals(layout.cells().types())) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "The layout of table %s changed during the load, so nothing was committed; run the same"
              + " command again",
          options.name);
    }
  }
}
