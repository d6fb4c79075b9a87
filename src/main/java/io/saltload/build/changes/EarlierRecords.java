package io.saltload.build.changes;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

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
import org.jspecify.annotations.Nullable;

/** Looks records up in the lists of earlier loads, in key order. */
final class EarlierRecords implements Closeable {
  /** What the lists have for a record's key and time. */
  static final class Found {
    /** Its latest entry, and the latest that equals it but for name=value folders. */
    RecordList.@Nullable Entry same;

    RecordList.@Nullable Entry alike;

    /** The latest such entry of a feed. */
    RecordList.@Nullable Entry fedAlike;

    /** The latest entry of a plain load that had the columns of its folders. */
    RecordList.@Nullable Entry plain;

    /** When any load last wrote values in its columns, and when a feed did. */
    long lastWritten;

    long lastFed;

    private void add(Arrival record, RecordList.Entry entry, Comparison.Source source) {
      same = entry.hash == record.hash ? later(same, entry) : same;
      if (entry.bareHash == record.bareHash) {
        alike = later(alike, entry);
        fedAlike = source.isOfFeed ? later(fedAlike, entry) : fedAlike;
      }
      plain =
          !source.isOfFeed && source.shared.contains(Comparison.Shared.FOLDERS)
              ? later(plain, entry)
              : plain;
      if (source.shared.contains(Comparison.Shared.VALUES)) {
        lastWritten = Math.max(lastWritten, Math.max(entry.last, entry.changed));
        lastFed = Math.max(lastFed, source.isOfFeed ? entry.last : 0);
      }
    }
  }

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
  private final KeyRange range;
  private final Differences differences;
  private final List<Listing> listings;

  /** The first load without a list that may have records of each time. */
  final StampsByTime unlisted = new StampsByTime();

  EarlierRecords(Comparison comparison, Task task, KeyRange range, Differences differences) {
    this.comparison = comparison;
    this.task = task;
    this.range = range;
    this.differences = differences;
    listings =
        comparison.sources.stream()
            .filter(source -> source.list != null)
            .map(Listing::new)
            .collect(toList());
    comparison.sources.stream()
        .filter(source -> source.list == null)
        .sorted(comparingLong(source -> -source.timestamp))
        .forEach(source -> unlisted.put(source.times, source.timestamp));
  }

  static RecordList.Entry later(RecordList.@Nullable Entry one, RecordList.Entry other) {
    return one != null && one.last >= other.last ? one : other;
  }

  /**
   * Also notes the record's time, so that the next build has that time's lists if this one lacks
   * any.
   */
  Found of(Arrival record) throws IOException {
    differences.returns.exposed.add(comparison.corrections.standInFor(record.millis));
    Found found = new Found();
    for (Listing listing : listings) {
      if (listing.source.times.contains(record.millis)) {
        for (RecordList.Entry entry : listing.of(record.key)) {
          if (entry.millis == record.millis) {
            found.add(record, entry, listing.source);
          }
        }
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(listings.toArray(Closeable[]::new));
  }
}
