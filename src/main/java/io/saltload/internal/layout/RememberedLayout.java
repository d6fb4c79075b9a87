package io.saltload.internal.layout;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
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

  /** Reads a row of the ledger. */
  public interface Reader {
    Result get(Get row) throws IOException;
  }

  /**
   * Returns a table with the layout that is remembered for it, unless it has its own, or the reader
   * may not see the ledger.
   */
  public static TableDescriptor addTo(TableDescriptor table, Reader ledger) throws IOException {
    if (TableLayout.hasLayout(table)
        || table.getTableName().equals(ledgerOf(table.getTableName()))) {
      return table;
    }
    Result found;
    try {
      found = ledger.get(new Get(rowOf(table)).addColumn(FAMILY, COLUMN));
    } catch (TableNotFoundException | AccessDeniedException none) {
      return table;
    }
    TableDescriptorBuilder known = TableDescriptorBuilder.newBuilder(table);
    if (!found.isEmpty()) {
      JsonParser.parseString(Bytes.toString(found.value()))
          .getAsJsonObject()
          .asMap()
          .forEach((key, value) -> known.setValue(key, value.getAsString()));
    }
    return known.build();
  }

  public static TableDescriptor addTo(TableDescriptor table, Connection connection)
      throws IOException {
    try (Table ledger = connection.getTable(ledgerOf(table.getTableName()))) {
      return addTo(table, (Get row) -> ledger.get(row));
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
