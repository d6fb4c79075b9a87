package io.saltload.spark;

import io.saltload.job.Json;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A job on its way to the tasks, as JSON. */
final class Shipped<J> implements Serializable {
  private static final long serialVersionUID = 1;

  private final Class<? extends J> type;
  private final String json;
  private transient @Nullable J job;

  @SuppressWarnings("unchecked") // An object's class is a class of its type.
  Shipped(J job) {
    type = (Class<? extends J>) job.getClass();
    json = Json.write(job);
  }

  J get() {
    if (job == null) {
      job = Json.read(json, type);
    }
    return job;
  }
}
