package io.saltload.cli;

import io.saltload.job.Progress;
import io.saltload.load.Cluster;
import java.io.IOException;

/** A command whose options have been checked, ready to run once there is a connection. */
interface Task {
  Reply run(Cluster cluster, Progress progress) throws IOException;
}
