package io.saltload.write.load;

import io.saltload.build.Manifest;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.TableWork;
import io.saltload.write.Write;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * A load that was killed in its commit, and whose input is no longer there to build it again. It
 * puts the HFiles that are left.
 */
final class Remainder implements Write {
  private final TableWork table;
  private final WriteRecord load;
  private final LoadOptions options;
  private final LoadOptions.Mode mode;

  Remainder(TableWork table, WriteRecord load, LoadOptions options, LoadOptions.Mode mode) {
    this.options = options;
    this.table = table;
    this.load = load;
    this.mode = mode;
  }

  @Override
  public WriteRecord plan() {
    return load;
  }

  @Override
  public Optional<WriteDigest> stage(WriteRecord record, Path attempt) throws IOException {
    return table.ledger.digestOf(record);
  }

  @Override
  public Set<Path> put(WriteRecord record, WriteDigest staged) throws IOException {
    List<Path> left =
        Manifest.filesLeft(staged.hfiles().getFileSystem(table.cluster.conf()), staged.hfiles());
    return mode == LoadOptions.Mode.PUT
        ? Commit.asPuts(table, record, left, options)
        : Commit.inBulk(table, new Stores(table, left));
  }
}
