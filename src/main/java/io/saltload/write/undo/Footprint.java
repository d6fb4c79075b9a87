package io.saltload.write.undo;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Assignment;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedCells;
import io.saltload.proof.receipt.SavedRows;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TableTask;
import io.saltload.write.TableWork;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;

/** The cells that a write has touched: those that it put, and those that it displaced. */
final class Footprint {
  final RowFiles written;
  final RowFiles saved;

  /** The table's types when the cells were saved. */
  final ColumnTypes typesThen;

  Footprint(TableWork table, WriteRecord write) throws IOException {
    Configuration conf = table.cluster.conf();
    written =
        table
            .ledger
            .digestOf(write)
            .map(digest -> RowFiles.receiptsOf(write, digest))
            .orElse(RowFiles.NONE);
    if (!written.areThere(conf)) {
      throw Rivals.refusal(
          write, "its receipts are gone from " + SourceFile.shown(written.folder()));
    }
    Optional<SavedCells> cells = SavedCells.of(conf, write);
    saved = cells.map(found -> found.rows).orElse(RowFiles.NONE);
    if (!saved.areThere(conf)) {
      throw Rivals.refusal(
          write, "its saved cells are gone from " + SourceFile.shown(saved.folder()));
    }
    if (cells.isPresent() && !cells.get().fit(table.layout)) {
      throw Rivals.refusal(write, "the table has other id columns by now");
    }
    typesThen = cells.map(found -> found.types).orElse(table.layout.cells().types());
  }

  SplitPlan parts() {
    return saved.isEmpty() ? written.parts : saved.parts;
  }

  /** Returns a job's tasks, which between them have every row. */
  List<Assignment<TableTask.Share>> tasks(TableJobs jobs) {
    return jobs.byParts(parts(), List.of(KeyRange.ALL));
  }

  /** Merges the two, a row at a time. */
  static final class Cursor implements Closeable {
    final RowCursor written;
    final SavedRows.Reader saved;

    Cursor(Footprint footprint, Configuration conf, KeyRange range) throws IOException {
      written = footprint.written.open(conf, range);
      try {
        saved = footprint.saved.openValues(conf, range);
      } catch (IOException e) {
        written.close();
        throw e;
      }
    }

    boolean ended() {
      return written.ended() && saved.ended();
    }

    byte[] key() {
      return saved.ended() || written.compareTo(saved.key()) < 0 ? written.key() : saved.key();
    }

    /**
     * Returns whether the write put cells in the current row, and so whether {@link #written}
     * stands at it.
     */
    boolean isWritten() {
      return written.compareTo(key()) == 0;
    }

    boolean isSaved() {
      return saved.compareTo(key()) == 0;
    }

    boolean touches(long column) {
      return (isWritten() && written.indexOf(column) >= 0)
          || (isSaved() && saved.indexOf(column) >= 0);
    }

    void advance() throws IOException {
      boolean isSaved = isSaved();
      if (isWritten()) {
        written.advance();
      }
      if (isSaved) {
        saved.advance();
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(written, saved);
    }
  }
}
