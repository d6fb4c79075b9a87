package io.saltload.write.backfill;

import io.saltload.SaltloadException;
import io.saltload.input.InputSample;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Ledgers;
import io.saltload.write.Load;
import io.saltload.write.plan.LoadName;
import io.saltload.write.plan.Reading;
import io.saltload.write.plan.TargetTable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Puts all of a backfill's windows in the ledger before the first is built. A window that a killed
 * run never reached then still comes before the corrections that were made since.
 */
final class WindowRecords implements Load.Siblings {
  /** Larger files hold more than a header. */
  private static final long SURELY_RECORDS_BYTES = 64 << 10;

  private final Configuration conf;
  private final Ledgers ledgers;
  private final List<WindowPlan> windows;
  private boolean recorded;

  WindowRecords(Configuration conf, Ledgers ledgers, List<WindowPlan> windows) {
    this.conf = conf;
    this.ledgers = ledgers;
    this.windows = windows;
  }

  @Override
  public synchronized void record(TargetTable table) throws IOException {
    if (recorded || windows.size() == 1) {
      return;
    }
    for (WindowPlan window : windows) {
      try {
        if (window.refusal == null && willWrite(window, table.layout)) {
          new LoadName(table.layout, window.delivery, window.options)
              .record(table.ledgerIn(ledgers));
          // Its load is to take up this record, and not make another.
          window.options.force = false;
        }
      } catch (SaltloadException refused) {
        // The window's own load meets the same, and reports it.
      }
    }
    recorded = true;
  }

  private boolean willWrite(WindowPlan window, TableLayout layout) throws IOException {
    window.delivery.requireWhole(window.options);
    List<SourceFile> files = window.delivery.files();
    if (files.stream().anyMatch(file -> file.length > SURELY_RECORDS_BYTES)) {
      return true;
    }
    InputSample sample = Reading.sample(conf, window.options, window.delivery, layout);
    return sample.hasRecords()
        || (window.options.mayEmptyWindow() && !sample.heads.inputs().isEmpty());
  }
}
