package io.saltload.write.upkeep;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.SaltedFormat;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.BucketSum;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes the ids that a delete has left no copy of out of the ledger too. Proofs go on by their
 * hashes.
 */
final class Erasures {
  private Erasures() {}

  /**
   * Changes the finished writes before each such delete that is due, and then the delete itself.
   */
  static void apply(Ledger ledger, Predicate<WriteRecord> isDue) throws IOException {
    History history = ledger.history();
    for (WriteRecord delete : history.writes) {
      RowScope scope = delete.clears;
      if (scope != null
          && delete.kind == WriteKind.DELETE
          && delete.savings == null
          && delete.stands()
          && !scope.hasAnyId()
          && isDue.test(delete)) {
        for (WriteRecord write : history.writes) {
          // Once the delete is erased itself, only writes that were then unfinished are left.
          if (write.timestamp <= delete.timestamp
              && isDue.test(write)
              && (!scope.isErased() || !write.cleaned)) {
            erase(ledger, write, scope);
          }
        }
      }
    }
  }

  private static void erase(Ledger ledger, WriteRecord write, RowScope scope) throws IOException {
    Predicate<byte[]> isErased =
        key -> formatOf(key).timeOf(key).isPresent() && scope.hasIdOf(formatOf(key), key);
    WriteDigest digest = ledger.digestOf(write).orElse(null);
    boolean blurred = false;
    for (BucketSum bucket : digest == null ? List.<BucketSum>of() : digest.buckets) {
      blurred |= bucket.blur(isErased, formatOf(bucket.firstKey()));
    }
    if (digest != null && Arrays.stream(digest.partitions.keys()).anyMatch(isErased)) {
      // They divide the receipts, which go now.
      digest = new WriteDigest(digest.folder(), digest.buckets, SplitPlan.of(List.of()));
      blurred = true;
    }
    Predicate<String> namesId =
        name ->
            scope.ids().stream()
                .flatMap(List::stream)
                .anyMatch(value -> !value.isEmpty() && name.contains(value));
    ledger.fileLists().erase(write, namesId);
    boolean isNamed = namesId.test(write.firstFile);
    if (blurred
        || isNamed
        || write.error != null
        || (write.clears != null && write.clears.sharesIdWith(scope))) {
      ledger.changeIf(
          write,
          now -> true,
          now -> {
            now.clears =
                now.clears != null && now.clears.sharesIdWith(scope)
                    ? now.clears.erased()
                    : now.clears;
            now.error =
                now.error == null ? null : "Its message was erased, as it may have quoted a record";
            now.firstFile = isNamed ? "(erased)" : now.firstFile;
          },
          blurred ? digest : null);
    }
  }

  /** By the key itself, as a dropped table has no layout. */
  private static SaltedFormat formatOf(byte[] key) {
    return KeyFormat.ID_FIRST.timeOf(key).isPresent() && KeyFormat.TIME_FIRST.timeOf(key).isEmpty()
        ? KeyFormat.ID_FIRST
        : KeyFormat.TIME_FIRST;
  }
}
