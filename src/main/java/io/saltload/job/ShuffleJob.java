package io.saltload.job;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.Writable;

/**
 * Work in two stages: map tasks emit values, and each reduce task gets those of its partition in
 * order. Like a {@link Job}, it travels as JSON, and any task may run more than once.
 *
 * @param <S> what one map task is to do
 * @param <V> what passes from map tasks to reduce tasks
 * @param <M> what a map task found
 * @param <R> what a reduce task found
 */
public interface ShuffleJob<S, V extends Writable, M, R> extends JobNeeds {
  /**
   * One map task at work, which a runner may pause to take what it has emitted. It is closed
   * whether or not it finishes.
   */
  interface Mapping<M> extends Closeable {
    /** Does a little more, and returns false once all is emitted. */
    boolean advance() throws IOException;

    M report();

    default M finish() throws IOException {
      while (advance()) {}
      return report();
    }
  }

  /** One reduce task at work. It is closed whether or not it finishes. */
  interface Reduction<V, R> extends Sink<V>, Closeable {
    R finish() throws IOException;
  }

  /**
   * The reports of the map tasks in the order of their assignments, and of the others by partition.
   */
  final class Reports<M, R> {
    public final List<M> maps;
    public final List<R> reduces;

    public Reports(List<M> maps, List<R> reduces) {
      this.maps = maps;
      this.reduces = reduces;
    }
  }

  Class<S> specType();

  Class<M> mapReportType();

  Class<R> reduceReportType();

  Mapping<M> map(S spec, Task task, Sink<V> shuffle) throws IOException;

  /**
   * Returns a number that two attempts at a map task share if they read the same records, in any
   * order.
   */
  long contentOf(M report);

  /** Returns a value to read one into. */
  V newValue();

  /** Returns the bytes by which a value is partitioned and ordered. */
  byte[] headOf(V value);

  int partitions();

  int partitionOf(byte[] head);

  int compare(byte[] head, byte[] other);

  /** Starts the reduce task of the partition {@link Task#index}. */
  Reduction<V, R> reduce(Task task) throws IOException;

  /** Returns a generous guess at the bytes that one map task emits. */
  long mostEmittedBytes();

  /**
   * Gives MapReduce the mapper and reducer that call the functions above, and a partitioner and an
   * order that agree with them.
   */
  void adapt(org.apache.hadoop.mapreduce.Job job) throws IOException;
}
