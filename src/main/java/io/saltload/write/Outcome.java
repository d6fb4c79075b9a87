package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.proof.Spread;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What every operation on a table reports, on failure too. Immutable. */
public abstract class Outcome {
  public final String table;
  public final Status status;
  public final @Nullable SaltloadException failure;
  public final List<String> warnings;

  /** The time of each step that ran, in the order that they first did. */
  public final Map<String, Double> seconds;

  public final Spread spread;

  public Outcome(TableName table, Status status, Steps steps, Spread spread) {
    this.table = table.getNameAsString();
    this.status = status;
    failure = steps.failure();
    warnings = steps.warnings();
    seconds = steps.seconds();
    this.spread = spread;
  }
}
