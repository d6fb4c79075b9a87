package io.saltload.write;

import static io.saltload.write.SmallTable.BAD_RECORD;
import static io.saltload.write.SmallTable.DAY;
import static io.saltload.write.SmallTable.csv;
import static io.saltload.write.SmallTable.load;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Mini;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of a table's writes can be cleaned after the table has gone. */
class DroppedTableIT {
  private final SmallTable table;

  DroppedTableIT(@TempDir File folder) {
    table = new SmallTable(folder);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cleanRemovesItsFilesByTheirAge(boolean createdAgain) throws IOException {
    table.create("");
    table.run(load(table.file(csv("a=1", "b=1") + BAD_RECORD)) + " --max-rejects 1").ok();
    Path notes = new Path(table.run("delete " + DAY).ok().text("saved"), "notes.txt");
    Mini.HBASE.getTestFileSystem().create(notes).close();
    table.runAndKill("after build", load(table.fileOf("c=1")));
    table.drop();
    if (createdAgain) {
      table.create("");
    }
    List<Path> all = Mini.workFiles(table.name, "");

    table.run("clean --older-than 1h").ok();
    table.run("clean --older-than 0s --dry-run").ok();
    assertThat(Mini.workFiles(table.name, "")).isEqualTo(all);
    table.run("clean --older-than 0s").ok();
    assertThat(Mini.workFiles(table.name, "")).containsExactly(notes);
  }
}
