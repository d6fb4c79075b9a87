package io.saltload.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.frame.Frame;
import io.saltload.input.record.Shape;
import io.saltload.job.FrameRows;
import io.saltload.job.Progress;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction1;

/**
 * A DataFrame that is to be loaded. All its jobs share one plan, so the stages before its last are
 * computed once.
 */
final class SparkFrame implements Frame {
  /**
   * Taken for a partition too long to count, and for what Spark's own estimate is of: compressed
   * columns.
   */
  private static final long FULL_PARTITION_BYTES = 256L << 20;

  private static final int COMPRESSION_RATIO = 8;

  final JavaSparkContext spark;
  private final Dataset<Row> frame;
  private @Nullable JavaRDD<FrameRows> rows;
  private @Nullable List<RowSample> first;
  private final Map<List<?>, List<@Nullable Object[]>> samples = new HashMap<>();

  SparkFrame(Dataset<Row> frame) {
    this.frame = frame;
    spark = JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext());
  }

  /** Returns each partition as one element. */
  synchronized JavaRDD<FrameRows> rows() {
    if (rows == null) {
      StructType schema = frame.schema();
      rows =
          plan()
              .mapPartitions(
                  partition -> List.of(SparkValues.rowsOf(partition, schema)).iterator());
    }
    return rows;
  }

  /** Under adaptive execution this runs the earlier stages. */
  private JavaRDD<InternalRow> plan() {
    try {
      JavaRDD<InternalRow> planned = frame.queryExecution().toRdd().toJavaRDD();
      return planned.getNumPartitions() > 0 ? planned : spark.parallelize(List.of(), 1);
    } catch (Exception e) {
      throw SparkJobs.failure("compute the DataFrame", e);
    }
  }

  @Override
  public List<Shape> shapes() {
    SparkValues.requireDistinctNames(frame.schema());
    return SparkValues.shapesOf(frame.schema());
  }

  @Override
  public int partitions() {
    return rows().getNumPartitions();
  }

  @Override
  public long textBytes() throws IOException {
    double mean =
        first().stream()
            .mapToLong(part -> part.isOfAll ? part.textBytes : FULL_PARTITION_BYTES)
            .average()
            .orElseThrow();
    return (long)
        Math.min(
            mean * partitions(),
            COMPRESSION_RATIO
                * frame.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue());
  }

  @Override
  public List<@Nullable Object[]> firstRows() throws IOException {
    List<@Nullable Object[]> found = new ArrayList<>();
    for (RowSample part : first()) {
      found.addAll(part.rows);
      if (part.rows.size() < part.seen) {
        break;
      }
    }
    return found;
  }

  /** Looks at ever more partitions, until one has a row. */
  private synchronized List<RowSample> first() throws IOException {
    if (first == null) {
      int width = frame.schema().size();
      List<RowSample> seen = new ArrayList<>();
      while (seen.size() < partitions() && seen.stream().allMatch(part -> part.seen == 0)) {
        int from = seen.size();
        int to = Math.min(partitions(), 2 + 4 * from);
        seen.addAll(
            collect(
                new PartitionPruningRDD<>(rows().rdd(), new Among(from, to), rows().classTag())
                    .toJavaRDD()
                    .map(part -> RowSample.ofFirst(part, width, to - from))));
      }
      first = seen;
    }
    return first;
  }

  @Override
  public synchronized List<@Nullable Object[]> sample(int count, List<Integer> columns)
      throws IOException {
    List<?> request = List.of(count, columns);
    if (!samples.containsKey(request)) {
      int width = frame.schema().size();
      // Some partitions may be far longer than others.
      int each = Math.min(count, 1 + 8 * count / partitions());
      samples.put(
          request,
          RowSample.inProportion(
              collect(rows().map(part -> RowSample.ofAll(part, width, columns, each))), count));
    }
    return requireNonNull(samples.get(request));
  }

  /** As bytes, which any of Spark's serializers takes. */
  private static List<RowSample> collect(JavaRDD<RowSample> parts) throws IOException {
    return SparkJobs.collect(
            "sample the DataFrame", parts.map(SerializationUtils::serialize), Progress.SILENT)
        .stream()
        .map(SerializationUtils::<RowSample>deserialize)
        .collect(toList());
  }

  private static final class Among extends AbstractFunction1<Object, Object>
      implements Serializable {
    private static final long serialVersionUID = 1;

    private final int from;
    private final int to;

    Among(int from, int to) {
      this.from = from;
      this.to = to;
    }

    @Override
    public Object apply(Object partition) {
      return (int) partition >= from && (int) partition < to;
    }
  }
}
