package io.saltload.write;

import static io.saltload.write.SmallTable.csv;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backfill's dry run never speaks as if it had changed a row. */
class BackfillDryRunIT {
  private final SmallTable table;

  BackfillDryRunIT(@TempDir File folder) {
    table = new SmallTable(folder);
  }

  @Test
  void rowsWouldBeRemovedEvenIfAWindowFails(@TempDir File days) throws IOException {
    table.create("");
    table.loaded("a=1", "b=1");
    Sample.write(days, "2024-03-01.csv", csv("a=2"));
    Sample.write(
        days, "2024-03-02.csv", "t,id,v\n2024-03-02T08:00:00Z,a,1\n" + SmallTable.BAD_RECORD);
    String dryRun =
        "backfill --time t --replace --dry-run --from 2024-03-01 --input "
            + days.toURI()
            + "{yyyy-MM-dd}.csv";
    assertThat(table.runForText(dryRun + " --to 2024-03-02").ok().out)
        .contains("1 row(s) would be removed");
    assertThat(table.runForText(dryRun + " --to 2024-03-03").exits(3).out)
        .contains("1 row(s) would be removed");
  }
}
