package io.saltload.internal;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** Finds and creates tables. Nothing here drops one. */
public final class TableAdmin {
  private static final Duration CREATION_WAIT = Duration.ofMinutes(10);

  private TableAdmin() {}

  /** Parses {@code [NAMESPACE:]TABLE}. */
  public static TableName name(String text) {
    try {
      return TableName.valueOf(text);
    } catch (IllegalArgumentException e) {
      throw badOptions(
          "%s is not a table name; use [NAMESPACE:]TABLE, of letters, digits, '_', '-' and '.'",
          Printable.quote(text));
    }
  }

  /** Returns a table's descriptor once it can be used, or nothing if there is no such table. */
  public static Optional<TableDescriptor> find(Connection connection, TableName name)
      throws IOException {
    try (Admin admin = connection.getAdmin()) {
      if (!admin.tableExists(name)) {
        return Optional.empty();
      }
      // Another driver may be creating it at this moment.
      Instant deadline = Instant.now().plus(CREATION_WAIT);
      while (!admin.isTableEnabled(name)) {
        if (admin.isTableDisabled(name) || Instant.now().isAfter(deadline)) {
          throw new SaltloadException(
              SaltloadException.Kind.CLUSTER,
              "Table %s is disabled; enable it in the HBase shell",
              name);
        }
        Futures.sleep(100);
      }
      return Optional.of(admin.getDescriptor(name));
    }
  }

  /** Returns the descriptor of a table that must exist. */
  public static TableDescriptor require(Connection connection, TableName name) throws IOException {
    return find(connection, name).orElseThrow(() -> missing(name));
  }

  public static SaltloadException missing(TableName name) {
    return badOptions(
        "Table %s does not exist; check %s, or make it with create or load", name, Argument.TABLE);
  }

  /**
   * Creates a table, and its namespace if that is missing. Returns it, or the one that got there
   * first.
   */
  public static TableDescriptor create(
      Connection connection, TableDescriptor table, byte[][] splits) throws IOException {
    TableName name = table.getTableName();
    try (Admin admin = connection.getAdmin()) {
      if (!Arrays.asList(admin.listNamespaces()).contains(name.getNamespaceAsString())) {
        createNamespace(admin, name.getNamespaceAsString());
      }
      if (splits.length == 0) {
        admin.createTable(table);
      } else {
        admin.createTable(table, splits);
      }
    } catch (TableExistsException createdMeanwhile) {
      return require(connection, name);
    } catch (DoNotRetryIOException e) {
      if (String.valueOf(e.getMessage()).contains("hbase.table.sanity.checks")) {
        throw badOptions(
            "HBase refuses the settings of table %s: %s",
            name, String.valueOf(e.getMessage()).split("Set hbase.table.sanity|\n", 2)[0]);
      }
      throw e;
    }
    return table;
  }

  private static void createNamespace(Admin admin, String namespace) throws IOException {
    try {
      admin.createNamespace(NamespaceDescriptor.create(namespace).build());
    } catch (NamespaceExistException createdMeanwhile) {
      // Another driver wanted the same.
    }
  }

  /** Returns the lowest key, or nothing if the table has no row. */
  public static Optional<byte[]> firstKey(Connection connection, TableName name)
      throws IOException {
    try (Table table = connection.getTable(name);
        ResultScanner rows = table.getScanner(new Scan().setFilter(keysOnly()).setLimit(1))) {
      return Optional.ofNullable(rows.next()).map(Result::getRow);
    }
  }

  /** Returns a filter that leaves one cell of each row, without its value. */
  public static Filter keysOnly() {
    return new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter());
  }
}
