package io.saltload.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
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

  /** Returns the lowest reason that a task has given. */
  OptionalInt raised() throws IOException {
    return fs.exists(folder)
        ? Arrays.stream(fs.listStatus(folder))
            .mapToInt(flag -> Integer.parseInt(flag.getPath().getName()))
            .min()
        : OptionalInt.empty();
  }
}
