package io.saltload.proof;

import io.saltload.internal.key.ByteText;
import io.saltload.ledger.BucketSum;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * The first and last rows of some of a write's buckets, as far as nothing could account for their
 * loss.
 */
public final class SpotCheck {
  private static final int BUCKETS = 8;

  public final int found;
  public final List<String> missing = new ArrayList<>();

  SpotCheck(TableJobs jobs, Ledger ledger, WriteRecord write, Claims claims) throws IOException {
    LoadDigest digest = ledger.digestOf(write).orElse(null);
    List<BucketSum> buckets = digest == null ? List.of() : digest.filledBuckets();
    List<Get> gets = new ArrayList<>();
    for (int i = 0; i < buckets.size(); i += 1 + buckets.size() / BUCKETS) {
      for (byte[] key : List.of(buckets.get(i).firstKey(), buckets.get(i).lastKey())) {
        gets.add(new Get(key).setTimeRange(write.timestamp, Long.MAX_VALUE));
      }
    }
    List<Result> rows = jobs.table.get(gets);
    found = (int) rows.stream().filter(row -> !row.isEmpty()).count();
    if (found == rows.size()) {
      return;
    }
    // Read after the rows, so that it has any write that has just cleared them.
    Claim claim = claims.of(write, digest);
    if (!claim.mayHaveExpired(ledger.now() - write.timestamp)) {
      IntStream.range(0, rows.size())
          .filter(i -> rows.get(i).isEmpty())
          .mapToObj(i -> gets.get(i).getRow())
          .filter(key -> claim.clearedAt(jobs.keys.format(), key) == 0)
          .forEach(key -> missing.add(ByteText.print(key)));
    }
  }
}
