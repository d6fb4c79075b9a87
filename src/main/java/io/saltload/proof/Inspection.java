package io.saltload.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.key.KeyLayout;
import io.saltload.job.LocalRunner;
import io.saltload.job.TaskSplit;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The job that reads a build's HFiles where they lie, and compares them with its digest. */
final class Inspection {
  /** About a minute's reading. */
  private static final long CELLS_PER_TASK = 200_000_000;

  /** A row's key, and the digest of its cells in one file. */
  static final class Row {
    final byte[] key;
    long digest;

    Row(byte[] key) {
      this.key = key;
    }
  }

  /** A file's first and last row. */
  static final class Ends {
    private final String uri;
    final Row first;
    final Row last;

    Ends(String uri, Row first, Row last) {
      this.uri = uri;
      this.first = first;
      this.last = last;
    }

    Path path() {
      return new Path(URI.create(uri));
    }

    byte[] family() {
      return path().getParent().getName().getBytes(UTF_8);
    }
  }

  /** What some files hold, by bucket. */
  static final class Report {
    final long[] cells = new long[KeyLayout.MAX_BUCKETS];
    final long[] digests = new long[KeyLayout.MAX_BUCKETS];
    final List<Ends> files = new ArrayList<>();

    private void add(Report other) {
      Arrays.setAll(cells, bucket -> cells[bucket] + other.cells[bucket]);
      Arrays.setAll(digests, bucket -> digests[bucket] + other.digests[bucket]);
      files.addAll(other.files);
    }
  }

  private Inspection() {}

  static List<Ends> run(ScanJobs scans, Claim claim, List<Path> files) throws IOException {
    Configuration conf = scans.cluster.conf;
    long tasks =
        Math.min(
            files.size(),
            LocalRunner.isLocal(conf)
                ? LocalRunner.count(conf)
                : 1 + claim.digest.cells() / CELLS_PER_TASK);
    List<TaskSplit> splits =
        Stream.generate(TaskSplit::new).limit(tasks).collect(Collectors.toList());
    for (int i = 0; i < files.size(); i++) {
      splits.get(i % splits.size()).add(files.get(i).toUri().toString(), 1);
    }
    Report found = new Report();
    scans.run(
        "inspect", InspectingMapper.class, claim.timestamp, splits, Report.class, found::add, null);
    for (int bucket = 0; bucket < KeyLayout.MAX_BUCKETS; bucket++) {
      BucketSum expected = claim.digest.buckets.get(bucket);
      if (found.cells[bucket] != expected.cells || found.digests[bucket] != expected.digest) {
        throw new IOException("bucket " + bucket + " differs from what the mappers read");
      }
    }
    return found.files;
  }
}
