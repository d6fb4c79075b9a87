package io.saltload.job;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * Work in two stages: map tasks emit values, and each reduce task gets those of its partition in
 * order. Like a {@link Job}, it travels as JSON, and any task may run more than once.
 *
 * @param <S> what one map task is to do
 * @param <V> what passes from map tasks to reduce tasks
 * @param <M> what a map task found
 * @param <R> what a reduce task found
 */
public interface ShuffleJob<S, V, M, R> extends JobNeeds {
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

  M map(S spec, Task task, Sink<V> shuffle) throws IOException;

  int partitions();

  int partitionOf(V value);

  int compare(V a, V b);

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
