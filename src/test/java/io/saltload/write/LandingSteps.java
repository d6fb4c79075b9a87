package io.saltload.write;

import io.saltload.testing.MemoryFeed;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** The steps of tests that deliver files to a feed in memory. */
abstract class LandingSteps {
  static final String FEED = "load --only-new --input /in";
  static final String CLEAN = "clean --older-than 0s";
  static final String DELETE_HOUR = "delete --from 2024-01-01T01:00 --to 2024-01-01T02:00";
  final MemoryFeed feed = new MemoryFeed();

  /** Leaves this file alone in the input. */
  void deliver(String name, String... records) throws IOException {
    feed.cluster.fs().delete(new Path("/in"), true);
    feed.file("/in/" + name + ".csv", records);
  }

  void load(String name, String... records) throws IOException {
    deliver(name, records);
    feed.write(FEED).ok();
  }

  void fix(String... records) throws IOException {
    feed.write("load --input " + feed.file("/fix" + feed.cluster.now() + ".csv", records)).ok();
  }
}
