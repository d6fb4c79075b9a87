package io.saltload.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Carries a {@link StopJobException} to the driver at once, past the output committer. */
final class StopFlags {
  private final FileSystem fs;
  private final Path folder;

  StopFlags(Configuration job) throws IOException {
    folder = new Path(job.get(FileOutputFormat.OUTDIR), ".stopped");
    fs = folder.getFileSystem(job);
  }

  void raise(StopJobException stop) throws IOException {
    try {
      fs.create(new Path(folder, Integer.toString(stop.reason)), false).close();
    } catch (FileAlreadyExistsException raisedByAnotherAttempt) {
      // One flag is enough.
    }
  }

  /** Throws the lowest reason that a task has given, if any has. */
  void throwIfRaised() throws IOException {
    FileStatus[] flags = fs.exists(folder) ? fs.listStatus(folder) : new FileStatus[0];
    OptionalInt lowest =
        Arrays.stream(flags).mapToInt(flag -> Integer.parseInt(flag.getPath().getName())).min();
    if (lowest.isPresent()) {
      throw new StopJobException(lowest.getAsInt());
    }
  }
}
