package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.Printable;
import io.saltload.internal.layout.Column;
import io.saltload.job.Json;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one table. There are no locks: every change is a compare-and-set on the record, and
 * drivers that race write the same cells. Safe to share between threads.
 *
 * <p>Rows are {@code TABLE_ID} for the last timestamp, and {@code TABLE_ID/NAME/GENERATION} for a
 * write, where each new write under a name is a generation. A snapshot's clone has its original's
 * id, so each record also names its table, and the others' are passed over.
 */
public final class Ledger {
  /** Far above the 30 s by which HBase lets its servers' clocks differ. */
  private static final long REREAD_MILLIS = 300_000;

  private final LedgerTable store;
  private final String table;
  private final String tableId;

  /** Kept so that each window of a long backfill reads only what has changed. */
  private final Map<String, WriteRecord> known = new HashMap<>();

  private long newestChange;

  Ledger(LedgerTable store, TableName table, String tableId) {
    this.store = store;
    this.table = table.getNameAsString();
    this.tableId = tableId;
  }

  /** Returns all writes as they stand now. */
  public synchronized History history() throws IOException {
    Scan changed =
        LedgerTable.recordsUnder(tableId + "/")
            .setTimeRange(Math.max(0, newestChange - REREAD_MILLIS), Long.MAX_VALUE);
    for (Result row : store.scan(changed)) {
      known.put(Bytes.toString(row.getRow()), store.decode(row));
      newestChange = Math.max(newestChange, row.rawCells()[0].getTimestamp());
    }
    return new History(own(known.values()));
  }

  /** Returns the writes that have had this name, oldest first. */
  public List<WriteRecord> generations(String name) throws IOException {
    return own(ofAllClones(name));
  }

  private List<WriteRecord> ofAllClones(String name) throws IOException {
    return store.records(tableId + "/" + name + "/");
  }

  /** A plan that names no table has written nothing, and falls to the table that takes it up. */
  private List<WriteRecord> own(Collection<WriteRecord> records) {
    return records.stream()
        .filter(record -> record.table == null || record.table.equals(table))
        .collect(toList());
  }

  /**
   * Returns the writes that have reported this id, oldest first. {@code NAME~N} also finds the Nth
   * of a name that has been used again.
   */
  public List<WriteRecord> namesakes(String id) throws IOException {
    List<WriteRecord> all = generations(nameOf(id));
    return IntStream.range(0, all.size())
        .filter(i -> all.get(i).id.equals(id) || id.equals(nameOf(id) + "~" + (i + 1)))
        .mapToObj(all::get)
        .collect(toList());
  }

  /** Returns the name that an id is a generation of. */
  public static String nameOf(String id) {
    return id.replaceFirst("~\\d+$", "");
  }

  /** Returns the id of the next write under a name. One that failed hands its own on. */
  public static String nextId(String name, List<WriteRecord> generations) {
    if (generations.isEmpty()) {
      return name;
    }
    WriteRecord last = generations.get(generations.size() - 1);
    return last.state == WriteState.FAILED ? last.id : name + "~" + (generations.size() + 1);
  }

  /** Returns the latest write that reported this id. One that failed takes the id from no other. */
  public WriteRecord require(String id) throws IOException {
    return namesakes(id).stream()
        .max(
            Comparator.comparing((WriteRecord write) -> write.state != WriteState.FAILED)
                .thenComparingLong(write -> write.timestamp))
        .orElseThrow(
            () ->
                badOptions(
                    "The table has no load %s; status lists its loads", Printable.quote(id)));
  }

  public WriteRecord reread(WriteRecord write) throws IOException {
    return store.record(write.row);
  }

  /** Returns the sums of a write's cells, once it has staged any. */
  public Optional<WriteDigest> digestOf(WriteRecord write) throws IOException {
    return store.cell(write.row, LedgerTable.DETAIL, Detail.class).map(detail -> detail.evidence);
  }

  /** Returns the columns and zone of a load, if it has recorded them. */
  public Optional<LoadShape> shapeOf(WriteRecord write) throws IOException {
    // A dry run has no row.
    return write.row.length == 0
        ? Optional.empty()
        : store.cell(write.row, LedgerTable.SHAPE, LoadShape.class);
  }

  /** Returns the columns of all the loads that stand, as far as they have recorded theirs. */
  public SortedSet<Column> columns() throws IOException {
    Set<String> standing =
        history().writes.stream()
            .filter(write -> write.stands() && write.hasReached(WriteState.COMMITTING))
            .map(write -> Bytes.toString(write.row))
            .collect(toSet());
    SortedSet<Column> columns = new TreeSet<>();
    for (Result row : store.scan(LedgerTable.cellsUnder(tableId + "/", LedgerTable.SHAPE))) {
      if (standing.contains(Bytes.toString(row.getRow()))) {
        columns.addAll(Json.read(Bytes.toString(row.value()), LoadShape.class).parsedColumns());
      }
    }
    return columns;
  }

  public void describe(WriteRecord write, LoadShape shape) throws IOException {
    store.put(List.of(LedgerTable.withCell(new Put(write.row), LedgerTable.SHAPE, shape)));
  }

  public FileIndex files() {
    return new FileIndex(store, tableId);
  }

  public FileLists fileLists() {
    return new FileLists(store, tableId);
  }

  /** Returns the timestamp that a write would get now, and does not take it. */
  public long timestampOfRehearsal() throws IOException {
    return 1 + Math.max(now(), history().lastTimestamp());
  }

  /** Returns the time on HBase's clock. */
  public long now() throws IOException {
    return store.now(tableId);
  }

  /**
   * Gives a plan its timestamp and saves it after the generations that were seen. If another driver
   * got there first, returns that one's.
   */
  public WriteRecord begin(String name, int generationsSeen, WriteRecord plan) throws IOException {
    store.create();
    while (true) {
      List<WriteRecord> all = ofAllClones(name);
      if (own(all).size() > generationsSeen) {
        return own(all).get(generationsSeen);
      }
      plan.timestamp = store.nextTimestamp(tableId);
      plan.user = UserGroupInformation.getCurrentUser().getUserName();
      plan.host = NetUtils.getLocalHostname();
      byte[] row =
          Bytes.toBytes(String.format(Locale.ROOT, "%s/%s/%06d", tableId, name, all.size() + 1));
      store.putIf(LedgerTable.RECORD, null, put(row, plan));
    }
  }

  /**
   * Changes a record if it meets a condition, whatever other drivers do meanwhile. Returns whether
   * it did.
   */
  public boolean changeIf(
      WriteRecord write, Predicate<WriteRecord> condition, Consumer<WriteRecord> change)
      throws IOException {
    return changeIf(write, condition, change, null);
  }

  /** The same, storing a digest in the same step if one is given. */
  public boolean changeIf(
      WriteRecord write,
      Predicate<WriteRecord> condition,
      Consumer<WriteRecord> change,
      @Nullable WriteDigest digest)
      throws IOException {
    for (WriteRecord copy = reread(write); condition.test(copy); copy = reread(write)) {
      change.accept(copy);
      Put put = put(write.row, copy);
      if (digest != null) {
        LedgerTable.withCell(put, LedgerTable.DETAIL, new Detail(digest));
      }
      if (store.putIf(LedgerTable.RECORD, copy.stored, put)) {
        return true;
      }
    }
    return false;
  }

  private Put put(byte[] row, WriteRecord record) {
    record.table = table;
    return LedgerTable.withCell(new Put(row), LedgerTable.RECORD, record);
  }

  /** What is too large for a list of all writes to carry, and so has a cell of its own. */
  private static final class Detail {
    final WriteDigest evidence;

    Detail(WriteDigest evidence) {
      this.evidence = evidence;
    }
  }
}
