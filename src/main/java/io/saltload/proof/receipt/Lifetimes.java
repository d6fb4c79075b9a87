package io.saltload.proof.receipt;

import io.saltload.internal.layout.Column;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** How long a table keeps a write's cells, in milliseconds. */
public final class Lifetimes {
  /** Longer than any TTL, and still safe to add to a time. */
  public static final long FOREVER = Long.MAX_VALUE / 4;

  private final Map<String, Long> byFamily = new HashMap<>();

  /** Receipts know a column only by its hash, which does not show the family. */
  private final Map<Long, Long> byColumn = new HashMap<>();

  private final long longest;

  /** The columns are those of the write's cells, as far as they are known. */
  public Lifetimes(TableDescriptor table, List<Column> columns) {
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      boolean lasts = family.getTimeToLive() == HConstants.FOREVER || family.getMinVersions() > 0;
      byFamily.put(family.getNameAsString(), lasts ? FOREVER : 1000L * family.getTimeToLive());
    }
    longest = Collections.max(byFamily.values());
    columns.stream()
        .filter(column -> ofFamily(column.family()) != longest)
        .forEach(column -> byColumn.put(Digests.column(column), ofFamily(column.family())));
  }

  public Set<String> families() {
    return Set.copyOf(byFamily.keySet());
  }

  public long ofFamily(String family) {
    return byFamily.getOrDefault(family, FOREVER);
  }

  long ofColumn(long columnHash) {
    return byColumn.getOrDefault(columnHash, longest);
  }

  public long expiryOf(SavedRows.SavedCell cell) {
    return cell.born + ofFamily(cell.column.family());
  }
}
