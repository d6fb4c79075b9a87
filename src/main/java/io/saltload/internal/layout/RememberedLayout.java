package io.saltload.internal.layout;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The layout of another program's table, which Saltload never alters. The ledger has it, as JSON in
 * the row {@code table:NAME#layout}, and it is read as if it stood in the table's descriptor.
 */
public final class RememberedLayout {
  /** Marks a descriptor that has such a layout added. */
  static final String MARK = "saltload.remembered";

  private static final byte[] FAMILY = {'l'};
  private static final byte[] COLUMN = {'y'};

  private RememberedLayout() {}

  /** Returns the table that holds the ledgers of a table's namespace. */
  public static TableName ledgerOf(TableName table) {
    return TableName.valueOf(table.getNamespaceAsString(), "saltload_ledger");
  }

  public static boolean isIn(TableDescriptor table) {
    return table.getValue(MARK) != null;
  }

  /** Returns the read that finds a table's layout, unless it has its own. */
  public static Optional<Get> lookUp(TableDescriptor table) {
    return TableLayout.hasLayout(table)
            || table.getTableName().equals(ledgerOf(table.getTableName()))
        ? Optional.empty()
        : Optional.of(new Get(rowOf(table)).addColumn(FAMILY, COLUMN));
  }

  /** Adds what that read has found. */
  public static TableDescriptor addTo(TableDescriptor table, Result found) {
    TableDescriptorBuilder known = TableDescriptorBuilder.newBuilder(table);
    if (!found.isEmpty()) {
      JsonParser.parseString(Bytes.toString(found.value()))
          .getAsJsonObject()
          .asMap()
          .forEach((key, value) -> known.setValue(key, value.getAsString()));
    }
    return found.isEmpty() ? table : known.build();
  }

  /** Returns a table with its layout, as far as a reader may see the ledger. */
  public static TableDescriptor addTo(TableDescriptor table, Connection connection)
      throws IOException {
    Optional<Get> get = lookUp(table);
    try (Table ledger = connection.getTable(ledgerOf(table.getTableName()))) {
      return get.isEmpty() ? table : addTo(table, ledger.get(get.get()));
    } catch (TableNotFoundException | AccessDeniedException none) {
      return table;
    }
  }

  /** Returns the write that stores the layout that a descriptor has had added. */
  public static Put store(TableDescriptor table) {
    JsonObject values = new JsonObject();
    table
        .getValues()
        .forEach(
            (key, value) -> {
              String name = Bytes.toString(key.copyBytes());
              if (name.startsWith("saltload.")) {
                values.addProperty(name, Bytes.toString(value.copyBytes()));
              }
            });
    return new Put(rowOf(table)).addColumn(FAMILY, COLUMN, Bytes.toBytes(values.toString()));
  }

  private static byte[] rowOf(TableDescriptor table) {
    return Bytes.toBytes("table:" + table.getTableName().getNameAsString() + "#layout");
  }
}
