package io.saltload.write;

import io.saltload.build.BuildResult;
import io.saltload.input.files.SourceFile;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Claim;
import io.saltload.proof.FileProof;
import io.saltload.proof.FullProof;
import io.saltload.proof.Proof;
import io.saltload.proof.ScanJobs;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** Reads a build's files before they are committed, for {@code --verify files}. */
final class InspectStep {
  private InspectStep() {}

  static Proof run(LoadContext load, RecordedWrite write, BuildResult built) throws IOException {
    ScanJobs scans = load.table.scans(write.record());
    Path folder = built.digest.hfiles();
    try {
      List<Path> files =
          load.intactFiles(built.digest)
              .orElseThrow(() -> new IOException("one has vanished or changed since it was built"));
      return FileProof.prepare(
          scans,
          new Claim(built.digest, write.record().timestamp, List.of(), Set.of()),
          files,
          built.regions,
          built.tally);
    } catch (IOException unreadable) {
      write.refresh();
      if (write.record().state != WriteState.BUILT
          && write.digest().folder().equals(built.digest.folder())) {
        // Another driver is committing these very files, which moves them.
        return new FullProof(scans);
      }
      // Left in place, they would be offered to the next run.
      load.work.fs.delete(folder, true);
      throw new IOException(
          "The HFiles in "
              + SourceFile.shown(folder)
              + " were not committed, as they could not be checked",
          unreadable);
    }
  }
}
