package io.saltload.job;

import java.util.List;

/** One task's spec, and the hosts on which it runs best. */
public final class Assignment<S> {
  public final S spec;
  public final List<String> hosts;

  public Assignment(S spec, String... hosts) {
    this.spec = spec;
    this.hosts = List.of(hosts);
  }
}
