package io.saltload.cli;

import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import java.io.IOException;

/** A command whose options have been checked, ready to run once there is a connection. */
interface Invocation {
  Reply run(HBaseCluster cluster, Progress progress) throws IOException;
}
