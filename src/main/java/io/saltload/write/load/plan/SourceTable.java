package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowOptions;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** What a load takes from the table that it reads, wherever its options are silent. */
public final class SourceTable {
  /** The family whose columns have bare names, and go to the load's own. */
  public final String family;

  private final TableDescriptor descriptor;
  private final Optional<TableLayout> layout;

  /** Present if they show each row's time and id. */
  private final Optional<KeyLayout> keys;

  private final boolean targetHasItsIds;
  private final boolean targetHasTemplate;

  public SourceTable(Cluster cluster, TableName source, TableName target) throws IOException {
    if (source.equals(target)) {
      throw badOptions(
          "--source-table is only read, so it cannot be --table too; load into a new table");
    }
    descriptor =
        cluster
            .table(source)
            .find()
            .orElseThrow(() -> badOptions("Table %s does not exist; check --source-table", source));
    family = FamilySettings.defaultIn(descriptor);
    layout = TableLayout.storedIn(descriptor);
    keys = layout.map(TableLayout::keys).filter(own -> own.template().isEmpty());
    Optional<TableLayout> existing = cluster.table(target).find().flatMap(TableLayout::storedIn);
    targetHasTemplate = existing.flatMap(own -> own.keys().template()).isPresent();
    targetHasItsIds =
        existing.isPresent()
            && (!existing.get().keys().idColumns().isEmpty()
                || !RangeProbe.findsNoRow(cluster.table(target), List.of(KeyRange.ALL)));
  }

  public boolean hasFamily(String name) {
    return descriptor.hasColumnFamily(name.getBytes(UTF_8));
  }

  public LoadOptions complete(LoadOptions options) {
    if (keys.isPresent() && options.input.keyPattern != null) {
      throw badOptions(
          "Table %s has a layout, which says how to read its keys; leave out --key-pattern",
          descriptor.getTableName());
    }
    completeKey(options.input, options.table);
    options.rows.picks = options.rows.picks.stream().map(this::withBareName).collect(toList());
    layout.ifPresent(
        stored ->
            stored
                .cells()
                .types()
                .typed()
                .forEach(
                    (name, type) ->
                        options
                            .rows
                            .qualifiersOf(name)
                            .forEach(
                                qualifier -> options.table.inheritedTypes.put(qualifier, type))));
    for (ColumnFamilyDescriptor own : descriptor.getColumnFamilies()) {
      String name = own.getNameAsString();
      if (options.families().contains(name)
          || (options.rows.picks.isEmpty() && !name.equals(family))) {
        options.table.inheritedFamilies.put(name, renamed(own, name));
      }
    }
    if (!hasFamily(options.rows.family)) {
      options.table.inheritedFamilies.put(
          options.rows.family,
          renamed(descriptor.getColumnFamily(family.getBytes(UTF_8)), options.rows.family));
    }
    return options;
  }

  private static ColumnFamilyDescriptor renamed(ColumnFamilyDescriptor own, String name) {
    ColumnFamilyDescriptorBuilder copy =
        ColumnFamilyDescriptorBuilder.newBuilder(name.getBytes(UTF_8));
    own.getValues().forEach((key, value) -> copy.setValue(key.copyBytes(), value.copyBytes()));
    own.getConfiguration().forEach(copy::setConfiguration);
    // The new table is not on the peers, and its edits would stall all replication to them.
    return copy.setScope(HConstants.REPLICATION_SCOPE_LOCAL).build();
  }

  private void completeKey(InputOptions input, TableOptions table) {
    boolean isTemplated = targetHasTemplate || table.keyTemplate != null;
    if (input.timeColumns.isEmpty() && !(keys.isEmpty() && isTemplated)) {
      if (keys.isEmpty()) {
        throw badOptions(
            "Table %s has no Saltload layout with a time in its keys, so pass --time with a cell or"
                + " a group of --key-pattern, as in --key-pattern '(?<time>\\d+)-(?<id>.*)' --time"
                + " time --id id",
            descriptor.getTableName());
      }
      input.timeColumns = List.of(OwnColumns.TIME);
      input.timeFormats = List.of("iso");
    }
    input.timeColumns = input.timeColumns.stream().map(this::bare).collect(toList());
    if (table.idColumns != null) {
      table.idColumns = table.idColumns.stream().map(this::bare).collect(toList());
    } else if (keys.isPresent() && !targetHasItsIds && !isTemplated) {
      table.idColumns = new RowRecords(family, keys.get().idColumns()).idNames();
    }
  }

  /** A column of another family stays there, unless the pick gives it another place. */
  private RowOptions.Pick withBareName(RowOptions.Pick pick) {
    boolean inPlace = pick.name.equals(pick.column.qualifier());
    return new RowOptions.Pick(
        bare(pick.name),
        inPlace ? OwnColumns.columnOf(bare(pick.name), pick.column.family()) : pick.column);
  }

  private String bare(String name) {
    return name.contains(":") ? OwnColumns.nameOf(OwnColumns.columnOf(name, family), family) : name;
  }
}
