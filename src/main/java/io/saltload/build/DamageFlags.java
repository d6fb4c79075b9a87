package io.saltload.build;

import io.saltload.input.FileSlice;
import java.io.IOException;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** How a mapper tells the driver at once, past the committer, that it cannot read its slice. */
final class DamageFlags {
  private DamageFlags() {}

  static void raise(Configuration conf, FileSlice slice) throws IOException {
    Path flag = new Path(folder(conf), Integer.toString(slice.index));
    try {
      flag.getFileSystem(conf).create(flag, false).close();
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException raisedByAnotherAttempt) {
      // One flag is enough.
    }
  }

  /** Returns the indexes of the flagged slices. */
  static SortedSet<Integer> raised(Configuration conf) throws IOException {
    FileSystem fs = folder(conf).getFileSystem(conf);
    SortedSet<Integer> slices = new TreeSet<>();
    if (fs.exists(folder(conf))) {
      for (FileStatus flag : fs.listStatus(folder(conf))) {
        slices.add(Integer.valueOf(flag.getPath().getName()));
      }
    }
    return slices;
  }

  private static Path folder(Configuration conf) {
    return new Path(conf.get(FileOutputFormat.OUTDIR), ".damaged");
  }
}
