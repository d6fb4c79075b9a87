package io.saltload.stored;

import io.saltload.testing.Mini;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** An HBase table as plain data: its descriptor, its regions, and every cell and marker. */
final class StoredTable {
  private static final class StoredCell {
    String row;
    String family;
    String qualifier;
    long timestamp;
    Cell.Type type;
    String value;

    static StoredCell of(Cell cell) {
      StoredCell stored = new StoredCell();
      stored.row = Bytes.toStringBinary(CellUtil.cloneRow(cell));
      stored.family = Bytes.toStringBinary(CellUtil.cloneFamily(cell));
      stored.qualifier = Bytes.toStringBinary(CellUtil.cloneQualifier(cell));
      stored.timestamp = cell.getTimestamp();
      stored.type = cell.getType();
      stored.value = Bytes.toStringBinary(CellUtil.cloneValue(cell));
      return stored;
    }

    Mutation mutation() throws IOException {
      byte[] key = Bytes.toBytesBinary(row);
      Cell cell =
          CellBuilderFactory.create(CellBuilderType.DEEP_COPY)
              .setRow(key)
              .setFamily(Bytes.toBytesBinary(family))
              .setQualifier(Bytes.toBytesBinary(qualifier))
              .setTimestamp(timestamp)
              .setType(type)
              .setValue(Bytes.toBytesBinary(value))
              .build();
      return type == Cell.Type.Put ? new Put(key).add(cell) : new Delete(key).add(cell);
    }
  }

  private String name;
  private Map<String, String> settings;
  private final Map<String, Map<String, String>> families = new TreeMap<>();
  private final List<String> splits = new ArrayList<>();
  private final List<StoredCell> cells = new ArrayList<>();

  static StoredTable read(TableName name) throws IOException {
    StoredTable stored = new StoredTable();
    stored.name = name.getNameAsString();
    try (Table table = Mini.connection().getTable(name);
        RegionLocator regions = Mini.connection().getRegionLocator(name);
        ResultScanner rows = table.getScanner(new Scan().setRaw(true).readAllVersions())) {
      stored.settings = asText(table.getDescriptor().getValues());
      for (ColumnFamilyDescriptor family : table.getDescriptor().getColumnFamilies()) {
        stored.families.put(family.getNameAsString(), asText(family.getValues()));
      }
      Arrays.stream(regions.getStartKeys())
          .skip(1)
          .forEach(key -> stored.splits.add(Bytes.toStringBinary(key)));
      for (Result row : rows) {
        row.listCells().forEach(cell -> stored.cells.add(StoredCell.of(cell)));
      }
    }
    return stored;
  }

  private static Map<String, String> asText(Map<Bytes, Bytes> values) {
    Map<String, String> text = new TreeMap<>();
    values.forEach((setting, value) -> text.put(setting.toString(), value.toString()));
    return text;
  }

  void restore() throws IOException {
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
    settings.forEach(descriptor::setValue);
    families.forEach(
        (familyName, values) -> {
          ColumnFamilyDescriptorBuilder family =
              ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(familyName));
          values.forEach(family::setValue);
          descriptor.setColumnFamily(family.build());
        });
    if (splits.isEmpty()) {
      Mini.HBASE.getAdmin().createTable(descriptor.build());
    } else {
      Mini.HBASE
          .getAdmin()
          .createTable(
              descriptor.build(), splits.stream().map(Bytes::toBytesBinary).toArray(byte[][]::new));
    }
    try (BufferedMutator table = Mini.connection().getBufferedMutator(TableName.valueOf(name))) {
      for (StoredCell cell : cells) {
        table.mutate(cell.mutation());
      }
    }
  }
}
