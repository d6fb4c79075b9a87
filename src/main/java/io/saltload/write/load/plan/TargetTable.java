package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.record.Allow;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.source.RecordSource;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.Cluster;
import io.saltload.job.Codecs;
import io.saltload.job.TableStore;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.Steps;
import io.saltload.write.StoredTypes;
import io.saltload.write.TableOptions;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The table that a command is to fill: as it is, or as it would be created. Only {@link #establish}
 * changes it.
 */
public final class TargetTable {

  public final TableDescriptor descriptor;
  public final TableLayout layout;
  public final boolean exists;
  private final Cluster cluster;
  private final TableStore store;
  private final TableOptions options;

  /** The families that the command may write to. */
  final Set<String> families;

  private final boolean restatesKeys;

  /** The layout without the command's own types, which the table gets only with their cells. */
  private final TableLayout untyped;

  private final Map<String, ValueType> types;

  private TargetTable(
      Cluster cluster,
      TableOptions options,
      Set<String> families,
      Map<String, ValueType> stated,
      Optional<TableDescriptor> found)
      throws IOException {
    this.cluster = cluster;
    store = cluster.table(options.name);
    this.options = options;
    this.families = families;
    exists = found.isPresent();

    if (found.isEmpty()) {
      types = stated;
      if (options.noCreate) {
        throw badOptions(
            options.ignoresLayout
                ? "Table %s does not exist; check its name, or create it"
                : "Table %s does not exist; check --table, or leave out --no-create",
            options.name);
      }
      untyped = StatedKeys.ofNew(options);
      layout = untyped.withTypes(types);
      requireIdsIfFirst();
      descriptor = untyped.storeIn(describe(Codecs.usual(cluster.conf())));
      restatesKeys = false;

      return;
    }
    descriptor = found.get();
    requireFamilies();
    TableLayout current = StatedKeys.ofExisting(descriptor, options);
    requireAsCreated(
        "--cells", options.cells == null ? null : options.cells.name(), current.cells().name());
    requireAsCreated(
        "--key-order",
        options.keyOrder == null ? null : options.keyOrder.name(),
        current.keys().format().name());
    current.requireOwnSalts(store, options.name);
    untyped = StatedKeys.restated(current, options);
    Optional<String> contradiction = StatedKeys.contradiction(current, options);
    restatesKeys = contradiction.isPresent();
    if (restatesKeys && !RangeProbe.findsNoRow(store, List.of(KeyRange.ALL))) {
      throw badOptions(
          "Table %s holds rows keyed by %s, which %s contradicts; leave that out, or use another"
              + " table",
          options.name, current.keys(), contradiction.orElseThrow());
    }
    types = StoredTypes.withoutTextIds(store, current, stated);
    StoredTypes.requireUnused(store, current, types);

    layout = untyped.withTypes(types);
    requireIdsIfFirst();
  }

  private void requireAsCreated(String option, @Nullable String stated, String actual) {
    if (stated != null && !stated.equals(actual)) {
      throw badOptions(
          "Table %s was created with %s %s, which never changes; leave out %s, or load it into a"
              + " new table with --source-table",
          options.name, option, actual, option);
    }
  }

  private void requireIdsIfFirst() {
    if (layout.keys().format().groupsIds() && layout.keys().idColumns().isEmpty()) {
      throw badOptions(
          "--key-order id-first needs --id, the columns that each key of table %s starts with",
          options.name);
    }
  }

  /**
   * Looks the table up and checks the options against it. It must have, or will get, these
   * families.
   */
  public static TargetTable inspect(Cluster cluster, TableOptions options, Set<String> families)
      throws IOException {
    return new TargetTable(
        cluster, options, families, options.types, cluster.table(options.name).find());
  }

  /**
   * Returns the table with the families that the input names, and its schemas' types if the options
   * ask for those.
   */
  TargetTable fittedTo(InputSample sample, RowOptions rows) throws IOException {
    Set<String> needed = new HashSet<>(families);
    for (RecordSource source : sample.heads.sources()) {
      List<String> names = source.names().orElse(sample.looseNames());
      if (rows.picks.isEmpty() && OwnColumns.marks(names)) {
        names.forEach(name -> needed.add(OwnColumns.columnOf(name, rows.family).family()));
        // Records past the sample may name any other.
        needed.addAll(storedFamilies());
        needed.addAll(exists ? Set.of() : options.inheritedFamilies.keySet());
      }
    }
    return !options.typesFromSchema && needed.equals(families)
        ? this
        : new TargetTable(
            cluster,
            options,
            needed,
            options.typesFromSchema
                ? SchemaTypes.ofSchemas(sample.heads, rows, layout.cells().types())
                : types,
            exists ? Optional.of(descriptor) : Optional.empty());
  }

  public boolean addsTypes() {
    return exists && !layout.cells().types().equals(untyped.cells().types());
  }

  boolean isNewlyTyped(String column) {
    return untyped.cells().types().of(column) != layout.cells().types().of(column);
  }

  private TableDescriptor describe(String compression) {
    Map<String, String> texts = new LinkedHashMap<>();
    families.forEach(name -> texts.put(name, name));
    options.families.forEach(text -> texts.put(FamilySettings.nameOf(text), text));
    return TableDescriptorBuilder.newBuilder(options.name)
        .setColumnFamilies(
            texts.values().stream().map(text -> describe(text, compression)).collect(toList()))
        .build();
  }

  private ColumnFamilyDescriptor describe(String text, String compression) {
    ColumnFamilyDescriptor inherited = options.inheritedFamilies.get(FamilySettings.nameOf(text));
    return inherited == null
        ? FamilySettings.changed(
            FamilySettings.parse(FamilySettings.nameOf(text), Map.of("compression", compression)),
            text,
            options.familySettings)
        : FamilySettings.changed(inherited, text, options.familySettings);
  }

  public Set<String> storedFamilies() {
    return Arrays.stream(descriptor.getColumnFamilies())
        .map(ColumnFamilyDescriptor::getNameAsString)
        .collect(toSet());
  }

  private void requireFamilies() {
    for (ColumnFamilyDescriptor family : describe(Codecs.FALLBACK).getColumnFamilies()) {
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
   * Refuses a table that would hold a load's rows among another program's, or not for as long as
   * the options say.
   */
  void requireFitFor(LoadOptions load) throws IOException {
    if (!exists) {
      return;
    }
    Optional<byte[]> foreign =
        layout.isStored() || options.ignoresLayout || load.allows(Allow.OTHER_KEYS)
            ? Optional.empty()
            : layout.foreignKeyIn(store);
    if (foreign.isPresent()) {
      throw badOptions(
          "Table %s holds another program's keys, such as %s, and a load would put its own among"
              + " them. Give its keys with --key-template, load into a new table, or pass %s if"
              + " that is meant",
          options.name, Printable.quote(ByteText.print(foreign.get())), Allow.OTHER_KEYS.option());
    }
    for (String text : options.families.isEmpty() ? families : options.families) {
      ColumnFamilyDescriptor own =
          descriptor.getColumnFamily(FamilySettings.nameOf(text).getBytes(UTF_8));
      ColumnFamilyDescriptor wanted = FamilySettings.changed(own, text, options.familySettings);
      if (own.getTimeToLive() != wanted.getTimeToLive()
          || own.getMaxVersions() != wanted.getMaxVersions()) {
        throw badOptions(
            "Family %s of table %s keeps %d version(s) %s, which a load never changes; leave out"
                + " the versions and the TTL, or alter the table in the HBase shell",
            own.getNameAsString(),
            options.name,
            own.getMaxVersions(),
            own.getTimeToLive() == HConstants.FOREVER
                ? "forever"
                : "for " + own.getTimeToLive() + " s");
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
    if (options.inheritedTypes.entrySet().stream()
        .anyMatch(
            type ->
                !types.containsKey(type.getKey())
                    && layout.cells().types().of(type.getKey()) != type.getValue())) {
      unheeded.add("the column types");
    }
    // Regions split as they grow, so more boundaries than were asked for are no disagreement.
    SplitPlan actual = store.regions().plan();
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

  public TableWork work(Ledgers ledgers, WorkDir folders, Steps steps) {
    return new TableWork(cluster, descriptor, layout, ledgerIn(ledgers), folders, steps);
  }

  public boolean restatesKeys() {
    return restatesKeys;
  }

  /** Returns the table's regions, or those that it would get with no input to go by. */
  public Regions regions() throws IOException {
    if (exists) {
      return store.regions();
    }
    return Regions.planned(
        options.splits != null ? options.splits : InputSplits.plan(layout.keys(), options.regions));
  }

  /** Returns the table's regions, or those that it would get for this input. */
  public Regions regions(InputSample sample, RowRules rules) throws IOException {
    if (exists || options.splits != null) {
      return regions();
    }
    return Regions.planned(InputSplits.plan(sample, rules, options.regions));
  }

  /** Creates the table with its types, unless it exists. */
  public void create(SplitPlan splits) throws IOException {
    if (!exists) {
      createWith(layout, splits).storeTypes();
    }
  }

  /** Creates the table or restates its id columns, and returns it as it then is. */
  public TargetTable establish(SplitPlan splits) throws IOException {
    if (!exists) {
      return createWith(untyped, splits).establish(splits);
    }
    if (restatesKeys) {
      store.storeLayout(untyped.storeIn(descriptor));
    }
    return this;
  }

  /** Only by refusing the table does HBase say that it lacks a codec. */
  private TargetTable createWith(TableLayout stored, SplitPlan splits) throws IOException {
    try {
      return checkedAs(store.create(stored.storeIn(descriptor), splits));
    } catch (SaltloadException refusal) {
      if (!String.valueOf(refusal.getMessage())
          .matches("(?is)HBase refuses.*(snappy|compress).*")) {
        throw refusal;
      }
      return checkedAs(store.create(stored.storeIn(describe(Codecs.FALLBACK)), splits));
    }
  }

  /** Another driver may have created the table first, with other options. */
  private TargetTable checkedAs(TableDescriptor created) throws IOException {
    return new TargetTable(cluster, options, families, types, Optional.of(created));
  }

  /** Stores the types that the load brings, and the keys that it gives another program's table. */
  public void storeTypes() throws IOException {
    if (layout.isOfAnothers()) {
      StoredTypes.storeKeys(store, untyped);
    }
    StoredTypes.store(store, types);
  }

  /**
   * Refuses to go on if the table was made anew, or its id columns or types are no longer those
   * that the cells were built for. Returns its stored types.
   */
  public ColumnTypes requireUnchanged() throws IOException {
    TableLayout now = StatedKeys.ofExisting(store.require(), options);
    if (!now.tableId().equals(layout.tableId())
        || !(layout.isOfAnothers()
            || (now.hasIdColumns(layout.keys().idColumns())
                && now.keys().template().equals(layout.keys().template())))
        || !now.cells().types().with(types).equals(layout.cells().types())) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "The layout of table %s changed during the load; run the same command again",
          options.name);
    }
    StoredTypes.requireUnused(store, now, types);
    return now.cells().types();
  }
}
