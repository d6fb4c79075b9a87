package io.saltload.write.delete;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.Json;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.IdValues;
import io.saltload.write.TableWork;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.Write;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** A write that puts nothing, and clears the chosen rows. */
final class DeleteWrite implements Write {
  private static final int NAME_DIGITS = 12;

  private final TableWork table;
  private final UpkeepOptions options;

  DeleteWrite(TableWork table, UpkeepOptions options) {
    this.table = table;
    this.options = options;
  }

  RowScope scope() throws IOException {
    List<List<String>> ids =
        IdValues.asIds(options.idValues, options.where, table.layout, options.table.name);
    Duration age = options.olderThan;
    return new RowScope(
        age == null
            ? options.window
            : new TimeWindow(options.window.from(), table.ledger.now() - age.toMillis()),
        ids);
  }

  /** Takes up this command's unfinished delete, with its scope and timestamp, or begins another. */
  @Override
  public WriteRecord plan() throws IOException {
    String hash =
        DigestUtils.sha256Hex(
            Json.write(
                List.of(
                    options.window.from(),
                    options.window.to(),
                    options.where.isEmpty() ? options.idValues : Map.of("where", options.where),
                    options.olderThan == null ? -1 : options.olderThan.toMillis())));
    String name = "delete-" + hash.substring(0, NAME_DIGITS);
    List<WriteRecord> generations = table.ledger.generations(name);
    WriteRecord last = generations.isEmpty() ? null : generations.get(generations.size() - 1);
    if (last != null && last.isInForce() && last.state != WriteState.DONE) {
      table.steps.warn(
          "Finishing "
              + last.id
              + ", which was planned at "
              + Instant.ofEpochMilli(last.timestamp)
              + ". Rows written since stay; to delete those too, run the command once more");
      return last;
    }
    WriteRecord plan = new WriteRecord();
    plan.kind = WriteKind.DELETE;
    plan.id = Ledger.nextId(name, generations);
    plan.hash = hash;
    plan.clears = scope();
    plan.isRetention = options.olderThan != null;
    return table.ledger.begin(name, generations.size(), plan);
  }
}
