package io.saltload.write;

import io.saltload.input.files.SourceFile;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.Savings;
import io.saltload.ledger.WriteState;
import io.saltload.proof.LoadDigest;
import io.saltload.write.plan.Delivery;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Says in the ledger that rows may appear, and then makes them. */
final class CommitStep {
  private CommitStep() {}

  /**
   * Returns the files that HBase says that it took, or nothing if this driver must not commit: an
   * offered build's files move as they load, so only one driver may commit those.
   */
  static Optional<Set<Path>> run(
      LoadContext load,
      Delivery delivery,
      RecordedWrite write,
      Build build,
      Optional<Savings> savings)
      throws IOException {
    LoadDigest digest = build.detail.digest;
    boolean offered = write.digest().folder().equals(digest.folder());
    Optional<List<Path>> files = load.intactFiles(digest);
    delivery.requireUnchanged(load.cluster.conf);
    load.target.requireUnchanged();
    do {
      write.refresh();
      write.record().requireNotUndone();
      if ((offered && write.record().state != WriteState.BUILT)
          || write.isOvertaken()
          || load.isOutdated(write, build)) {
        return Optional.empty();
      }
      if (files.isEmpty()) {
        throw new IOException(
            "An HFile in "
                + SourceFile.shown(digest.hfiles())
                + " has vanished or changed since it was built");
      }
    } while (!write.ledger.tryChange(
        write.entry(), record -> claim(record, build, savings), build.detail));
    write.refresh();
    return Optional.of(
        Commit.run(
            load.cluster,
            load.options.table.name,
            load.options.mode,
            files.orElseThrow(),
            load.steps.progress));
  }

  private static void claim(LoadRecord.Builder record, Build build, Optional<Savings> savings) {
    build.describeIn(record);
    if (!record.state.hasReached(WriteState.COMMITTING)) {
      record.state = WriteState.COMMITTING;
      record.savings = savings.orElse(null);
    }
    record.commits =
        Stream.concat(
                record.commits.stream(), Stream.of(build.detail.digest.hfiles().toUri().toString()))
            .collect(Collectors.toList());
  }
}
