package io.saltload.input.files;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.Futures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Finds files that a writer still holds. HDFS lists them with a stale length and date. */
public final class OpenFiles {
  private static final int THREADS = 16;

  private OpenFiles() {}

  public static Optional<SourceFile> firstAmong(Configuration conf, List<SourceFile> files)
      throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<Boolean>> open =
          files.stream()
              .map(file -> threads.submit(() -> isOpen(conf, file.path())))
              .collect(toList());
      for (int i = 0; i < files.size(); i++) {
        if (Futures.get(open.get(i))) {
          return Optional.of(files.get(i));
        }
      }
      return Optional.empty();
    } finally {
      threads.shutdownNow();
    }
  }

  private static boolean isOpen(Configuration conf, Path listed) throws IOException {
    Path path =
        "viewfs".equals(listed.toUri().getScheme())
            ? listed.getFileSystem(conf).resolvePath(listed)
            : listed;
    FileSystem fs = path.getFileSystem(conf);
    return fs instanceof DistributedFileSystem && !((DistributedFileSystem) fs).isFileClosed(path);
  }
}
