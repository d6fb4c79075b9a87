package io.saltload.job;

import java.util.List;

/** One task's spec, and the hosts on which it runs best. */
public final class Assignment<S> {
  public final S spec;
  public final List<String> hosts;

  /** How much work it is beside the job's other tasks. The heaviest start first. */
  public final long weight;

  public Assignment(S spec, String... hosts) {
    this(spec, 1, hosts);
  }

  public Assignment(S spec, long weight, String... hosts) {
    this.spec = spec;
    this.weight = weight;
    this.hosts = List.of(hosts);
  }
}
