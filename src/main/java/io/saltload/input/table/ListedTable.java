package io.saltload.input.table;

import io.saltload.input.record.Input;
import io.saltload.internal.layout.Regions;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;

/** A table that a load reads, with the number of regions that it had when listed. */
public final class ListedTable implements Input {
  final String name;
  private final int regions;

  public ListedTable(Connection connection, TableName table) throws IOException {
    name = table.getNameAsString();
    regions = Regions.of(connection, table).plan().regions();
  }

  @Override
  public String uri() {
    return "hbase:/" + name;
  }

  @Override
  public String shownName() {
    return "table " + name;
  }

  /** Nothing shows whether a table's rows have changed. */
  @Override
  public String fingerprint() {
    return uri();
  }

  @Override
  public long extent() {
    return regions;
  }
}
