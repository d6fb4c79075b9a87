package io.saltload.proof;

import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.Optional;

/**
 * Cells that a write must leave none of. One job finds them, to clear them or to prove them gone.
 */
public interface Scope {
  /** Deletes them. Safe to repeat. */
  void clear(TableJobs jobs) throws IOException;

  /** Returns what is wrong, if any are left. */
  Optional<String> findLeft(TableJobs jobs) throws IOException;
}
