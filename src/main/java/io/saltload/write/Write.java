package io.saltload.write;

import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.FileEvidence;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * Cells to put and a scope to clear, which {@link WriteDriver} takes to the table. The scope is in
 * the record that {@link #plan} gives. The other methods are about the cells, and by default there
 * are none. Each must be safe to repeat, and to run beside another driver of the same write.
 */
public interface Write {
  /** Returns the record of an earlier run, or else gives the write its place in the order. */
  WriteRecord plan() throws IOException;

  /** Makes the cells ready to put, in a folder that nothing else uses. No row changes. */
  default Optional<WriteDigest> stage(WriteRecord record, Path attempt) throws IOException {
    return Optional.empty();
  }

  /** Returns whether the cells that an earlier run staged can be put as they are. */
  default boolean canReuse(WriteRecord record, WriteDigest staged) throws IOException {
    return false;
  }

  /** Returns whether cells that an earlier run has put are as good as this run's. */
  default boolean trustsEarlierPuts(WriteRecord record) throws IOException {
    return true;
  }

  /** Adds what staging has found out to a record that is being stored. */
  default void describe(WriteRecord record) {}

  /**
   * May refuse to overwrite what the table holds. Asked before any row changes, unless no stored
   * value would.
   */
  default void requireOverwritable(WriteRecord record, WriteDigest staged, Loss loss)
      throws IOException {}

  /** Returns what can stand in for reading the cells back, if anything is to. */
  default Optional<FileEvidence> inspect(WriteRecord record, TableJobs jobs) throws IOException {
    return Optional.empty();
  }

  /** Has the last word before rows change. */
  default void confirm(WriteRecord record, WriteDigest staged) throws IOException {}

  /** Puts the cells. Returns the files that HBase says that it took, if it was given any. */
  default Set<Path> put(WriteRecord record, WriteDigest staged) throws IOException {
    return Set.of();
  }

  /** Brings the table's layout in line, once the rows are proved. */
  default void conclude() throws IOException {}
}
