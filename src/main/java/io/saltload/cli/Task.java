package io.saltload.cli;

import io.saltload.platform.Cluster;
import io.saltload.platform.Progress;
import java.io.IOException;

/** A command whose options have been checked, ready to run once there is a connection. */
interface Task {
  Reply run(Cluster cluster, Progress progress) throws IOException;
}
