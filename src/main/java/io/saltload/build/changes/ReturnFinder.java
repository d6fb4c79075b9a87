package io.saltload.build.changes;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.Corrections.Correction;
import io.saltload.build.changes.Corrections.Kind;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Task;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.RecordList;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a record that is new to its file has come before in any other. It looks only where
 * a correction is at stake, as elsewhere the record writes what its row holds already.
 */
public final class ReturnFinder implements Closeable {
  /** An earlier load's list, which is opened only once a record of its times asks for it. */
  private final class Listing implements Closeable {
    final Comparison.Source source;
    private final List<RecordList.Entry> entries = new ArrayList<>();
    private RecordList.@Nullable Reader reader;
    private byte[] at = {};

    Listing(Comparison.Source source) {
      this.source = source;
    }

    List<RecordList.Entry> of(byte[] key) throws IOException {
      if (Arrays.equals(key, at)) {
        return entries;
      }
      at = key;
      entries.clear();
      try {
        if (source.list != null && !differences.damagedLists.contains(source.timestamp)) {
          task.heartbeat();
          reader = reader != null ? reader : source.list.openRecords(task.conf(), range);
          for (; reader.seek(key); reader.advance()) {
            Optional.ofNullable(comparison.afterUndos(reader.entry)).ifPresent(entries::add);
          }
        }
      } catch (DamageException e) {
        differences.damagedLists.add(source.timestamp);
      }
      return entries;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(reader);
    }
  }

  private final Comparison comparison;
  private final Task task;

  private final KeyFormat format;
  private final KeyRange range;
  private final Differences differences;
  private final Returns returns;
  private final List<Listing> listings;

  /** The oldest first. */
  private final List<Comparison.Source> unlisted;

  private final DoubtedRows doubted;

  public ReturnFinder(
      Comparison comparison,
      Task task,
      TableName table,
      RowRules rules,
      KeyRange range,
      Differences differences) {
    this.comparison = comparison;
    this.task = task;
    format = rules.keys.format();
    this.range = range;
    this.differences = differences;
    returns = differences.returns;
    doubted = new DoubtedRows(comparison.corrections, task, table, rules.dictionary, returns);
    listings =
        comparison.sources.stream()
            .filter(source -> source.list != null)
            .map(Listing::new)
            .collect(toList());
    unlisted =
        comparison.sources.stream()
            .filter(source -> source.list == null)
            .sorted(comparingLong(source -> source.timestamp))
            .collect(toList());
  }

  /**
   * Returns how a record was listed when it last took effect, or null if it is to be written.
   *
   * @param hasChanged whether the file's original has another value, so that this one is meant
   */
  RecordList.@Nullable Entry find(int file, byte[] key, byte[] row, long hash, boolean hasChanged)
      throws IOException {
    long millis = RowBytes.millis(row);
    List<Correction> corrections = comparison.corrections.reaching(format, key, millis);
    if (corrections.isEmpty()) {
      return null;
    }
    returns.exposed = returns.exposed.hull(new TimeWindow(millis, millis + 1));
    RecordList.Entry same = null;
    long lastFed = 0;
    for (Listing listing : listings) {
      if (listing.source.times.contains(millis)) {
        for (RecordList.Entry entry : listing.of(key)) {
          same =
              entry.isOf(hash, millis) && (same == null || entry.last > same.last) ? entry : same;
          lastFed =
              listing.source.isOfFeed && entry.millis == millis
                  ? Math.max(lastFed, entry.last)
                  : lastFed;
        }
      }
    }
    if (same == null) {
      if (!hasChanged && !returns.doubtful.containsKey(file)) {
        doubt(file, row, corrections);
      }
      return null;
    }
    if (same.last < lastFed) {
      if (hasChanged || comparison.takesChangesBack) {
        return null;
      }
      returns.outdated.merge(file, new Returns.Example(millis, lastFed), Returns.Example::earlier);
    }
    returns.oldest.merge(file, same.first, Math::min);
    return same;
  }

  private long firstUnlisted(long millis) {
    for (Comparison.Source source : unlisted) {
      if (source.times.contains(millis)) {
        return source.timestamp;
      }
    }
    return Long.MAX_VALUE;
  }

  /** What comes back past the age of retention goes again with its next run. */
  private void doubt(int file, byte[] row, List<Correction> corrections) throws IOException {
    long load = firstUnlisted(RowBytes.millis(row));
    List<Correction> since =
        corrections.stream()
            .filter(
                one -> one.timestamp > load && one.kind != Kind.RETENTION && one.kind != Kind.FEED)
            .collect(toList());
    if (!since.isEmpty()) {
      doubted.add(
          file,
          row,
          load,
          since.stream().filter(Correction::removesRows).mapToLong(one -> one.timestamp).max());
    }
  }

  void flush() throws IOException {
    doubted.flush();
  }

  /**
   * Takes a record that is passed over for another file's sake. Whoever deletes some times may mean
   * to deliver them again, but not an id that has been deleted for good.
   */
  void passOver(int file, byte[] key, long millis, long written) {
    List<Correction> since =
        comparison.corrections.reaching(format, key, millis).stream()
            .filter(one -> one.timestamp > written)
            .collect(toList());
    since.stream()
        .filter(Correction::removesRows)
        .max(comparingLong(one -> one.timestamp))
        .filter(last -> last.kind == Kind.DELETE_OF_TIMES)
        .filter(last -> since.stream().noneMatch(one -> one.kind == Kind.DELETE_OF_IDS))
        .ifPresent(
            last ->
                returns.deleted.merge(
                    file, new Returns.Example(millis, last.timestamp), Returns.Example::earlier));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(listings.toArray(Closeable[]::new));
  }
}
