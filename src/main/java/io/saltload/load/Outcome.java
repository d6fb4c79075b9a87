package io.saltload.load;

import io.saltload.SaltloadException;
import io.saltload.build.Timeline;
import io.saltload.verify.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What every operation on a table reports, on failure too. */
public abstract class Outcome {
  public final String table;
  public String status = "failed";
  public @Nullable SaltloadException failure;
  public final List<String> warnings = new ArrayList<>();
  public final Map<String, Double> seconds = new LinkedHashMap<>();
  public List<RegionRows> regions = List.of();
  public Timeline timeline = new Timeline();

  Outcome(TableName table) {
    this.table = table.getNameAsString();
  }

  void fail(Throwable cause) {
    failure = Failures.explain(cause);
    status = failure.kind() == SaltloadException.Kind.MISMATCH ? "mismatch" : "failed";
  }

  void show(Verdict verdict) {
    regions = RegionRows.of(verdict.regions, verdict.findings.tally);
    timeline = verdict.findings.tally.timeline;
  }

  public long rows() {
    return regions.stream().mapToLong(region -> region.rows).sum();
  }

  /** Returns the fullest region's rows over the mean, to two places; 1 if there are no rows. */
  public double skew() {
    long fullest = regions.stream().mapToLong(region -> region.rows).max().orElse(0);
    return fullest == 0 ? 1 : Math.round(100.0 * fullest * regions.size() / rows()) / 100.0;
  }
}
