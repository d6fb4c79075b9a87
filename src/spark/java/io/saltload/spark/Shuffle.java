package io.saltload.spark;

import io.saltload.job.FrameRows;
import io.saltload.job.Json;
import io.saltload.job.ShuffleJob;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;
import scala.reflect.ClassTag;

/** A {@link ShuffleJob} as Spark's two stages. Each value travels in bytes, under its head. */
final class Shuffle<S, V extends Writable, M, R> extends Partitioner implements Comparator<byte[]> {
  private static final long serialVersionUID = 1;

  private final Shipped<ShuffleJob<S, V, M, R>> job;
  private final Attempts attempts;
  private final int partitions;

  Shuffle(ShuffleJob<S, V, M, R> job, Attempts attempts) {
    this.job = new Shipped<>(job);
    this.attempts = attempts;
    partitions = job.partitions();
  }

  /**
   * Returns what the map tasks emit. Each attempt that finishes adds its outcome to {@code maps}.
   */
  JavaRDD<Tuple2<byte[], byte[]>> map(
      JavaRDD<FrameRows> frame, List<String> specs, CollectionAccumulator<String> maps) {
    return frame.mapPartitionsWithIndex(
        (index, rows) -> new Emitted(attempts.begin(index, rows.next()), specs.get(index), maps),
        false);
  }

  /** Returns the outcomes of the reduce tasks. */
  JavaRDD<String> reduce(JavaRDD<Tuple2<byte[], byte[]>> emitted) {
    // Told that they are bytes, Spark takes Kryo, whatever the session's serializer.
    ClassTag<byte[]> bytes = ClassTag.apply(byte[].class);
    return JavaPairRDD.fromRDD(emitted.rdd(), bytes, bytes)
        .repartitionAndSortWithinPartitions(this, this)
        .mapPartitionsWithIndex(
            (index, sorted) -> List.of(reduce(index, sorted)).iterator(), false);
  }

  @Override
  public int numPartitions() {
    return partitions;
  }

  @Override
  public int getPartition(Object head) {
    return job.get().partitionOf((byte[]) head);
  }

  @Override
  public int compare(byte[] head, byte[] other) {
    return job.get().compare(head, other);
  }

  private String reduce(int index, Iterator<Tuple2<byte[], byte[]>> sorted) throws IOException {
    try (SparkTask task = attempts.begin(index, null)) {
      R report;
      try (ShuffleJob.Reduction<V, R> reduction = job.get().reduce(task)) {
        while (sorted.hasNext()) {
          V value = job.get().newValue();
          value.readFields(new DataInputStream(new ByteArrayInputStream(sorted.next()._2())));
          reduction.accept(value);
        }
        report = reduction.finish();
      }
      return task.end(report);
    }
  }

  /** Runs a map task only as fast as Spark takes its values. */
  private final class Emitted implements Iterator<Tuple2<byte[], byte[]>> {
    private final Queue<Tuple2<byte[], byte[]>> waiting = new ArrayDeque<>();
    private final SparkTask task;
    private final ShuffleJob.Mapping<M> mapping;
    private final CollectionAccumulator<String> maps;
    private boolean ended;

    Emitted(SparkTask task, String spec, CollectionAccumulator<String> maps) throws IOException {
      this.task = task;
      this.maps = maps;
      mapping =
          job.get()
              .map(
                  Json.read(spec, job.get().specType()),
                  task,
                  value ->
                      waiting.add(
                          new Tuple2<>(job.get().headOf(value), WritableUtils.toByteArray(value))));
      TaskContext.get()
          .addTaskCompletionListener(
              (TaskCompletionListener) context -> IOUtils.closeQuietly(mapping, task));
    }

    @Override
    public boolean hasNext() {
      try {
        while (waiting.isEmpty() && !ended) {
          ended = !mapping.advance();
          if (ended) {
            mapping.close();
            maps.add(task.end(mapping.report()));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return !waiting.isEmpty();
    }

    @Override
    public Tuple2<byte[], byte[]> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return waiting.remove();
    }
  }
}
