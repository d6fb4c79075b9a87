package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.saltload.input.record.Allow;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.TableStore;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.Steps;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** What a copy of a table may lose, and what it may miss. */
final class TableCopy {
  private TableCopy() {}

  /**
   * Refuses a copy that would lose what the source keeps beside its latest values, and names all of
   * that at once.
   */
  static void requireFaithful(Cluster cluster, TableName name, KeyLayout keys, LoadOptions options)
      throws IOException {
    TableDescriptor source = cluster.table(name).require();
    Set<String> read =
        options.rows.picks.stream()
            .map(pick -> OwnColumns.columnOf(pick.name, FamilySettings.defaultIn(source)).family())
            .collect(toSet());
    Map<Allow, String> losses = new EnumMap<>(Allow.class);
    if (options.input.keyPattern == null
        && !keys.idColumns().contains(OwnColumns.KEY)
        && TableLayout.storedIn(source).filter(own -> own.keys().template().isEmpty()).isEmpty()) {
      losses.put(Allow.NO_KEYS, "its keys would be lost, unless --key-pattern names their parts");
    }
    for (ColumnFamilyDescriptor family : source.getColumnFamilies()) {
      if (read.isEmpty() || read.contains(family.getNameAsString())) {
        if (family.getMaxVersions() > 1) {
          losses.put(
              Allow.LATEST_VERSIONS,
              "family " + family.getNameAsString() + " would lose its older versions");
        }
        if (family.getTimeToLive() != HConstants.FOREVER) {
          losses.put(
              Allow.NEW_TTL,
              "the TTL of family " + family.getNameAsString() + " would start again");
        }
      }
    }
    if (cluster.hasLabels()) {
      losses.put(
          Allow.NO_LABELS,
          "any visibility labels would be dropped, which shows those cells to every reader");
    }
    losses.keySet().removeIf(options::allows);
    if (!losses.isEmpty()) {
      throw badOptions(
          "A copy of table %s would differ from it: %s. To copy it all the same, pass %s",
          name,
          String.join("; ", losses.values()),
          losses.keySet().stream().map(Allow::option).collect(joining(" ")));
    }
  }

  static void warnOfWritesSince(TableStore source, WriteRecord load, Steps steps)
      throws IOException {
    if (!RangeProbe.findsNothingSince(source, List.of(KeyRange.ALL), load.timestamp)) {
      steps.warn(
          "Table "
              + source.name()
              + " has been written to since this load began, which holds each row as it was when"
              + " read. To catch up, run the same command again");
    }
  }
}
