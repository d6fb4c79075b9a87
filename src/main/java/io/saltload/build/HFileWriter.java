package io.saltload.build;

import io.saltload.job.hfile.FamilyFormat;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** What writes a load's HFiles. */
public enum HFileWriter {
  /** Saltload's own, a row at a time, for each family that it can. */
  ROWS,
  HBASE;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the families that are written a row at a time, by name. */
  Map<String, FamilyFormat> rowwiseIn(TableDescriptor table, Configuration conf) {
    if (this != ROWS) {
      return Map.of();
    }
    Map<String, FamilyFormat> formats = new HashMap<>();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      FamilyFormat.of(family, conf)
          .ifPresent(format -> formats.put(family.getNameAsString(), format));
    }
    return formats;
  }
}
