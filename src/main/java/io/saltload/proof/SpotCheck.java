package io.saltload.proof;

import io.saltload.ledger.BucketSum;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * The first and last rows of some of a write's buckets, as far as nothing could account for their
 * loss.
 */
public final class SpotCheck {
  private static final int BUCKETS = 8;

  public final int found;
  public final List<byte[]> missing = new ArrayList<>();

  SpotCheck(TableJobs jobs, Claim claim, long now) throws IOException {
    List<BucketSum> buckets = claim.digest == null ? List.of() : claim.digest.filledBuckets();
    List<Get> gets = new ArrayList<>();
    for (int i = 0; i < buckets.size(); i += 1 + buckets.size() / BUCKETS) {
      for (byte[] key : buckets.get(i).ends()) {
        gets.add(new Get(key).setTimeRange(claim.timestamp, Long.MAX_VALUE));
      }
    }
    List<Result> rows = jobs.table.get(gets);
    found = (int) rows.stream().filter(row -> !row.isEmpty()).count();
    for (int i = 0; i < rows.size() && !claim.mayHaveExpired(now - claim.timestamp); i++) {
      byte[] key = gets.get(i).getRow();
      if (rows.get(i).isEmpty()
          && claim.clears.clearedAt(jobs.keys.format(), key) == 0
          && !claim.cellClears.mayHaveWithdrawn(jobs.keys.format(), key)) {
        missing.add(key);
      }
    }
  }
}
