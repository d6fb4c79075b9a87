package io.saltload.cli;

import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import java.io.IOException;

/** A command whose options have been checked, ready to run once there is a connection. */
interface Invocation<C extends Cluster> {
  Reply run(C cluster, Progress progress) throws IOException;
}
