package io.saltload.write.backfill;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.input.InputSample;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Refusals;
import io.saltload.write.TableWork;
import io.saltload.write.load.LoadResult;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Puts all of a backfill's windows in the ledger before the first is built. A window that a killed
 * run never reached then still comes before the replaces that were made since.
 */
final class WindowRecords {
  /** Larger files hold more than a header. */
  private static final long SURELY_RECORDS_BYTES = 64 << 10;

  private final Configuration conf;
  private final Ledgers ledgers;
  private final List<WindowPlan> windows;
  private final Map<WindowPlan, WriteRecord> reserved = new HashMap<>();

  /** Set once the table is there, and the windows are recorded. */
  private @Nullable Ledger ledger;

  private boolean isEncrypted;

  WindowRecords(Configuration conf, Ledgers ledgers, List<WindowPlan> windows) {
    this.conf = conf;
    this.ledgers = ledgers;
    this.windows = windows;
  }

  synchronized Optional<WriteRecord> of(WindowPlan window, TargetTable table) throws IOException {
    // A feed's windows find their files as they run.
    if (ledger == null && windows.size() > 1 && !window.options.onlyNew) {
      for (WindowPlan each : windows) {
        if (!reserved.containsKey(each)) {
          reserve(each, table);
        }
      }
      ledger = table.ledgerIn(ledgers);
      isEncrypted = TableWork.isEncrypted(table.descriptor);
    }
    return Optional.ofNullable(reserved.get(window));
  }

  private void reserve(WindowPlan window, TargetTable table) throws IOException {
    try {
      if (window.refusal == null && willWrite(window, table.layout)) {
        reserved.put(
            window,
            new LoadName(table.layout, window.delivery, window.options)
                .record(table.ledgerIn(ledgers), window.options.force));
      }
    } catch (SaltloadException refused) {
      // The window's own load meets the same, and reports it.
    }
  }

  private boolean willWrite(WindowPlan window, TableLayout layout) throws IOException {
    window.delivery.requireWhole(window.options);
    if (window.delivery.files().stream().anyMatch(file -> file.length > SURELY_RECORDS_BYTES)) {
      return true;
    }
    InputSample sample = LoadInput.sample(conf, window.options, window.delivery, layout);
    return sample.hasRecords()
        || (window.options.mayEmptyWindow() && !sample.heads.inputs().isEmpty());
  }

  /**
   * Reserves nothing, and refuses a new write that would come after a later window's. A feed goes
   * by arrival.
   */
  Optional<WriteRecord> inOrder(WindowPlan window, TargetTable table) throws IOException {
    if (!window.options.onlyNew && !window.options.force && !hasBegun(window, table)) {
      for (WindowPlan later : windows.subList(windows.indexOf(window) + 1, windows.size())) {
        if (later.refusal == null && hasBegun(later, table)) {
          throw badOptions(
              "The later window from %s is loaded, and under this key template may have the same"
                  + " keys; no row was changed. Pass --force to load all windows again, in their"
                  + " order",
              Instant.ofEpochMilli(later.span.from()));
        }
      }
    }
    return Optional.empty();
  }

  private boolean hasBegun(WindowPlan window, TargetTable table) throws IOException {
    return new LoadName(table.layout, window.delivery, window.options)
        .isInForceIn(table.ledgerIn(ledgers));
  }

  /**
   * Gives up the place of a window whose load was refused, or found nothing, before it took that
   * up. Returns whether it had a place.
   */
  synchronized boolean release(WindowPlan window, LoadResult result) throws IOException {
    WriteRecord record = reserved.get(window);
    SaltloadException failure = result.failure;
    if (ledger == null
        || record == null
        || result.figures.loadId != null
        || (failure != null && !Refusals.endsAWrite(failure))) {
      return record != null;
    }
    ledger.changeIf(
        record,
        now -> now.isInForce() && now.state == WriteState.PLANNED,
        now -> {
          now.state = WriteState.FAILED;
          now.error =
              failure == null
                  ? "It found no record"
                  : isEncrypted ? Refusals.UNQUOTED : failure.getMessage();
        });
    return true;
  }
}
