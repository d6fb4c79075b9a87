package io.saltload.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.saltload.job.Progress;
import io.saltload.testing.At;
import io.saltload.testing.Driver;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** Has an earlier commit run commands on a new table, and stores what they leave as a fixture. */
final class Recording {
  private static final long INPUT_DATE = Instant.parse("2024-06-01T00:00:00.123Z").toEpochMilli();

  final Fixture fixture = new Fixture();
  private final Driver driver;

  Recording(String commit, Driver driver, String name) throws IOException {
    this.driver = driver;
    fixture.commit = commit;
    fixture.name = name;
    fixture.clear();
  }

  Recording create(String options) {
    driver.run(Progress.SILENT, fixture.words("create " + options)).ok();
    return this;
  }

  /** Makes a table as the HBase shell would. */
  Recording createWithoutLayout() throws IOException {
    fixture.hasLayout = false;
    Mini.HBASE
        .getAdmin()
        .createTable(
            TableDescriptorBuilder.newBuilder(TableName.valueOf(fixture.table()))
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                .build());
    return this;
  }

  Recording file(String name, String text) throws IOException {
    assertThat(new File(Sample.write(fixture.inputs(), name, text)).setLastModified(INPUT_DATE))
        .isTrue();
    return this;
  }

  /** Runs a command to its end, and returns its load id. */
  @Nullable String run(String line) {
    Fixture.Command command = begin(line);
    JsonObject result = driver.run(Progress.SILENT, fixture.words(line)).ok().json();
    command.finished = true;
    command.loadId = result.has("loadId") ? result.get("loadId").getAsString() : null;
    return command.loadId;
  }

  void kill(String moment, String line) {
    begin(line);
    assertThatThrownBy(() -> driver.run(At.dies(moment), fixture.words(line)))
        .isInstanceOf(At.Death.class);
  }

  /** Stops a command inside a step, when HBase has done a part of it. */
  void stopHalfWay(Faults.Operation operation, int successes, String line) {
    fail(fixture.table(), operation, successes, line);
  }

  /** Stops a command inside a step, after so many changes to the ledger. */
  void stopAfterRecording(int changes, String line) {
    fail(
        fixture.namespace() + ":saltload_ledger", Faults.Operation.CHECK_AND_MUTATE, changes, line);
  }

  private void fail(String table, Faults.Operation operation, int successes, String line) {
    begin(line);
    Faults.failAfter(table, operation, successes);
    driver.run(Progress.SILENT, fixture.words(line + " -Dhbase.client.retries.number=1")).exits(1);
    Faults.mend(table);
  }

  private Fixture.Command begin(String line) {
    Fixture.Command command = new Fixture.Command();
    command.line = line;
    command.rowsBefore = scan();
    fixture.commands.add(command);
    return command;
  }

  private List<String> scan() {
    return Fixture.rowsOf(driver.run(Progress.SILENT, fixture.words("scan")));
  }

  private void capture() throws IOException {
    fixture.status = driver.run(Progress.SILENT, fixture.words("status")).ok().json();
    fixture.rows = scan();
    fixture.capture();
  }

  void store() throws IOException {
    capture();
    fixture.store();
  }

  /** Stores the table as it is, and the rows that the commit itself goes on to make of it. */
  void storeWithOutcome() throws IOException {
    capture();
    for (Fixture.Command command : fixture.commands) {
      if (!command.finished) {
        driver.run(Progress.SILENT, fixture.words(command.line)).ok();
      }
    }
    fixture.rowsWhenFinished = scan();
    fixture.store();
  }
}
