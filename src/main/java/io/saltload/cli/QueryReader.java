package io.saltload.cli;

import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.HBaseCluster;
import io.saltload.write.IdValues;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Turns arguments into the query that scan and export read. */
final class QueryReader {
  private final Arguments args;
  private final TableOptions table;

  /** All but the ids and the limit. */
  final ScanQuery query;

  QueryReader(Arguments args, TableOptions table) {
    this.args = args;
    this.table = table;
    TimeWindow window = args.window();
    ScanQuery read =
        ScanQuery.all()
            .from(Instant.ofEpochMilli(window.from()))
            .to(Instant.ofEpochMilli(window.to()))
            .columns(args.names(Flag.COLUMNS).toArray(String[]::new));
    read = args.has(Flag.REVERSE) ? read.reverse() : read;
    read = args.has(Flag.LATEST) ? read.latest() : read;
    query = args.has(Flag.AFTER) ? read.after(args.text(Flag.AFTER, "")) : read;
  }

  SaltedRows open(HBaseCluster cluster) throws IOException {
    return SaltedRows.open(cluster.connection, table.name.getNameAsString(), table.buckets);
  }

  /** Only the table knows how many values make one id. */
  List<List<String>> ids(SaltedRows opened) throws IOException {
    return IdValues.asIds(
        args.all(Flag.ID_VALUE), args.all(Flag.WHERE), opened.layout(), table.name);
  }

  ScanQuery withIds(SaltedRows opened) throws IOException {
    ScanQuery filtered = query;
    for (List<String> id : ids(opened)) {
      filtered = filtered.id(id.toArray(String[]::new));
    }
    return filtered;
  }
}
