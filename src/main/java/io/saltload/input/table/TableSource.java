package io.saltload.input.table;

import static java.util.stream.Collectors.toSet;

import io.saltload.input.record.Input;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.RememberedLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The rows of a table. The offsets of its slices count its regions. */
public final class TableSource implements RecordSource {
  private static final long LEAST_REGION_BYTES = 1 << 20;

  /** A row takes about this many times its text on disk. */
  private static final int EXPANSION = 2;

  final String table;
  final String family;

  /** Null unless the table has salted keys of a known layout. */
  final @Nullable KeyLayout keys;

  /** The only times to read, where the keys tell them. */
  final TimeWindow window;

  private final Regions regions;
  private final Map<String, ValueType> types;

  private TableSource(TableDescriptor descriptor, Regions regions, SourceOpener opener) {
    Optional<TableLayout> layout = TableLayout.storedIn(descriptor);
    table = descriptor.getTableName().getNameAsString();
    family = FamilySettings.defaultIn(descriptor);
    keys = layout.map(TableLayout::keys).filter(own -> own.template().isEmpty()).orElse(null);
    window =
        keys != null && opener.options.timeColumns.equals(List.of(OwnColumns.TIME))
            ? opener.choice.window
            : TimeWindow.ALL;
    this.regions = regions;
    types = new TreeMap<>(layout.map(stored -> stored.cells().types().typed()).orElse(Map.of()));
  }

  public static InputHead headOf(SourceOpener opener, ListedTable table) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection(opener.conf)) {
      TableName name = TableName.valueOf(table.name);
      Regions regions = Regions.of(connection, name);
      return new InputHead(
          new TableSource(
              RememberedLayout.addTo(TableAdmin.require(connection, name), connection),
              regions,
              opener),
          0,
          0,
          0,
          Math.max(
              regions.plan().regions() * LEAST_REGION_BYTES,
              storedBytes(connection, name) / EXPANSION));
    }
  }

  private static long storedBytes(Connection connection, TableName name) throws IOException {
    double bytes = 0;
    try (Admin admin = connection.getAdmin();
        RegionLocator locator = connection.getRegionLocator(name)) {
      for (ServerName server :
          locator.getAllRegionLocations().stream()
              .filter(Objects::nonNull)
              .map(HRegionLocation::getServerName)
              .filter(Objects::nonNull)
              .collect(toSet())) {
        for (RegionMetrics region : admin.getRegionMetrics(server, name)) {
          bytes +=
              region.getUncompressedStoreFileSize().get(Size.Unit.BYTE)
                  + region.getMemStoreSize().get(Size.Unit.BYTE);
        }
      }
    }
    return (long) bytes;
  }

  /**
   * Returns a slice's keys, if it has any. The table may have had other regions when it was listed.
   */
  Optional<KeyRange> rangeOf(InputSlice slice) {
    int first = regionAt(slice.start, slice.input);
    int past = regionAt(slice.end, slice.input);
    return first == past
        ? Optional.empty()
        : Optional.of(
            new KeyRange(
                regions.plan().range(first).start(), regions.plan().range(past - 1).end()));
  }

  private int regionAt(long offset, Input input) {
    return (int) (Math.min(offset, input.extent()) * regions.plan().regions() / input.extent());
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.empty();
  }

  @Override
  public Optional<Map<String, ValueType>> types() {
    return Optional.of(types);
  }

  @Override
  public boolean isSplittable(SourceOpener opener, Input input) {
    return true;
  }

  @Override
  public String[] hostsOf(Configuration conf, InputSlice slice) {
    return rangeOf(slice).map(range -> regions.hostsAt(range.start())).orElse(new String[0]);
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return new TableReader(this, opener, slice);
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    return new RejectFile(folder.create("rows.jsonl"), 0);
  }

  @Override
  public String place(Input input, long row) {
    return input.shownName() + ", row " + row;
  }
}
