package io.saltload.job;

import java.io.IOException;

/** Takes values one by one. */
public interface Sink<V> {
  void accept(V value) throws IOException;
}
