package io.saltload.proof;

import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedCells;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Works out from the ledger what a write claims. */
final class Claims {
  private final Configuration conf;
  private final Ledger ledger;
  private final TableDescriptor table;

  Claims(Configuration conf, Ledger ledger, TableDescriptor table) {
    this.conf = conf;
    this.ledger = ledger;
    this.table = table;
  }

  Claim of(WriteRecord write, @Nullable LoadDigest digest) throws IOException {
    History history = ledger.history();
    List<Column> columns = columnsOf(write);
    Optional<WriteRecord> target = history.at(write.undoes);
    if (digest == null && target.isPresent()) {
      // An undo that staged nothing has put back all that was saved, but for cells newer than its
      // target.
      RowFiles saved =
          SavedCells.of(conf, target.get()).map(cells -> cells.rows).orElse(RowFiles.NONE);
      return new Claim(write, target.get().timestamp + 1, saved, table, columns, history);
    }
    RowFiles receipts = digest == null ? RowFiles.NONE : RowFiles.receiptsOf(write, digest);
    return new Claim(write, write.timestamp, receipts, table, columns, history);
  }

  RowFiles receiptsOf(WriteRecord load) throws IOException {
    return RowFiles.receiptsOf(load, ledger.digestOf(load).orElseThrow());
  }

  /** Returns the columns of a load's cells, if it has recorded them. */
  private List<Column> columnsOf(WriteRecord write) throws IOException {
    CellFormat cells =
        TableLayout.storedIn(table).map(TableLayout::cells).orElse(CellFormat.COLUMNS);
    return ledger
        .shapeOf(write)
        .map(shape -> cells.encoderFor(shape.parsedColumns()).cells())
        .orElse(List.of());
  }
}
