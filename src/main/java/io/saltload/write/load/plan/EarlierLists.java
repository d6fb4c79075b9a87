package io.saltload.write.load.plan;

import io.saltload.build.changes.Comparison;
import io.saltload.ledger.FileContent;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lists of records that earlier loads have left in their work folders, as far as they can still
 * be read.
 */
final class EarlierLists {
  private final TableWork table;

  /** By the timestamps of the loads. */
  private final Map<Long, Optional<RowFiles>> found = new HashMap<>();

  private final Set<Long> damaged = new HashSet<>();

  EarlierLists(TableWork table) {
    this.table = table;
  }

  Optional<RowFiles> of(FileIndex.Sighting sighting) throws IOException {
    return sighting.version.number == null ? Optional.empty() : of(sighting.write);
  }

  Optional<RowFiles> of(WriteRecord load) throws IOException {
    if (load.cleaned || damaged.contains(load.timestamp)) {
      return Optional.empty();
    }
    if (!found.containsKey(load.timestamp) && found.size() < 2 * FileChanges.MOST_LISTS) {
      RowFiles list = RowFiles.recordsOf(load.timestamp, table.ledger.digestOf(load).orElseThrow());
      found.put(
          load.timestamp,
          list.areThere(table.cluster.conf()) ? Optional.of(list) : Optional.empty());
    }
    return found.getOrDefault(load.timestamp, Optional.empty());
  }

  Optional<Comparison.Withdrawal> withdrawalBy(WriteRecord load) throws IOException {
    WriteDigest digest = table.ledger.digestOf(load).orElseThrow();
    RowFiles clears = RowFiles.clearsOf(load.timestamp, digest);
    return damaged.contains(load.timestamp) || !clears.areThere(table.cluster.conf())
        ? Optional.empty()
        : Optional.of(new Comparison.Withdrawal(clears, RowFiles.receiptsOf(load, digest)));
  }

  /** Returns whether there were any. */
  boolean giveUp(Set<Long> unreadable) {
    return damaged.addAll(unreadable);
  }

  /**
   * Returns what a load took of a file. Where it did not look, its own sums tell if it had no other
   * file.
   */
  @Nullable FileContent contentOf(FileIndex.Sighting sighting) throws IOException {
    if (sighting.version.content != null || sighting.write.files != 1) {
      return sighting.version.content;
    }
    WriteDigest digest = table.ledger.digestOf(sighting.write).orElseThrow();
    FileContent content = new FileContent();
    content.records = digest.rows();
    content.sum = digest.buckets.stream().mapToLong(bucket -> bucket.digest).sum();
    return content;
  }
}
