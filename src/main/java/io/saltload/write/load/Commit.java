package io.saltload.write.load;

import static java.util.stream.Collectors.toList;

import io.saltload.job.Assignment;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * Makes a build's rows visible. Neither way is atomic or trusted: only the proof says that it is
 * done.
 */
final class Commit {
  /** Enough to keep every region server busy, and few enough to show progress. */
  private static final int STORES_PER_CALL = 500;

  private Commit() {}

  /** Returns the files that the bulk loader says that it took. */
  static Set<Path> inBulk(TableWork table, Stores stores) throws IOException {
    Set<Path> taken = new HashSet<>();
    int done = 0;
    for (List<Path> some = stores.next(STORES_PER_CALL);
        !some.isEmpty();
        some = stores.next(STORES_PER_CALL)) {
      taken.addAll(table.store.bulkLoad(some));
      done += some.size();
      table.steps.progress.advanced(done / (double) stores.files);
    }
    return taken;
  }

  /**
   * Returns no file, as the bulk loader takes none. Spark's tasks end with their driver, so they
   * may send the Puts; a MapReduce job would go on after its write was undone.
   */
  static Set<Path> asPuts(TableWork table, WriteRecord load, List<Path> files, LoadOptions options)
      throws IOException {
    if (options.frame != null) {
      table
          .jobs(load)
          .reportsOf(
              "put",
              new ReplayJob(table.descriptor, files),
              files.stream()
                  .map(file -> new Assignment<>(file.toUri().toString()))
                  .collect(toList()),
              null);
      return Set.of();
    }
    for (int done = 0; done < files.size(); ) {
      ReplayJob.replay(table.cluster.conf(), files.get(done++), table.store::send);
      table.steps.progress.advanced(done / (double) files.size());
    }
    return Set.of();
  }
}
