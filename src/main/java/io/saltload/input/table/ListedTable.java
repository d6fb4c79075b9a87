package io.saltload.input.table;

import io.saltload.input.record.Input;
import io.saltload.job.TableStore;
import java.io.IOException;

/** A table that a load reads, with the number of regions that it had when listed. */
public final class ListedTable implements Input {
  final String name;
  private final int regions;

  public ListedTable(TableStore table) throws IOException {
    name = table.name().getNameAsString();
    regions = table.regions().plan().regions();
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
