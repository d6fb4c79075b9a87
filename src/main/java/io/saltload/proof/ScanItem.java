package io.saltload.proof;

import io.saltload.table.KeyRange;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Key ranges to scan, in order, and the file of receipts that covers them if the job needs one. */
public final class ScanItem {
  final List<KeyRange> ranges;
  private final @Nullable String receipts;

  ScanItem(List<KeyRange> ranges, @Nullable Path receipts) {
    this.ranges = ranges;
    this.receipts = receipts == null ? null : receipts.toUri().toString();
  }

  public Receipts.@Nullable Reader openReceipts(Configuration conf) throws IOException {
    return receipts == null ? null : new Receipts.Reader(conf, new Path(URI.create(receipts)));
  }
}
