package io.saltload.cli;

import io.saltload.internal.key.TimeWindow;
import io.saltload.job.HBaseCluster;
import io.saltload.table.RowQuery;
import io.saltload.table.SaltedTable;
import io.saltload.write.options.IdValues;
import io.saltload.write.options.TableOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Turns arguments into the query that scan and export read. */
final class QueryReader {
  private final Arguments args;
  private final TableOptions table;

  /** All but the ids and the limit. */
  final RowQuery query;

  QueryReader(Arguments args, TableOptions table) {
    this.args = args;
    this.table = table;
    TimeWindow window = args.window();
    RowQuery read =
        RowQuery.all()
            .from(Instant.ofEpochMilli(window.from()))
            .to(Instant.ofEpochMilli(window.to()))
            .columns(args.names(Flag.COLUMNS).toArray(String[]::new));
    read = args.has(Flag.REVERSE) ? read.reverse() : read;
    read = args.has(Flag.LATEST) ? read.latest() : read;
    query = args.has(Flag.AFTER) ? read.after(args.text(Flag.AFTER, "")) : read;
  }

  SaltedTable open(HBaseCluster cluster) throws IOException {
    String name = table.name.getNameAsString();
    return table.buckets == null
        ? SaltedTable.open(cluster.connection, name)
        : SaltedTable.open(cluster.connection, name, table.buckets);
  }

  /** Only the table knows how many values make one id. */
  RowQuery withIds(SaltedTable opened) {
    RowQuery filtered = query;
    for (List<String> id :
        IdValues.asIds(
            args.all(Flag.ID_VALUE), opened.layout(), opened.hasHashedIds(), table.name)) {
      filtered = filtered.id(id.toArray(String[]::new));
    }
    return filtered;
  }
}
