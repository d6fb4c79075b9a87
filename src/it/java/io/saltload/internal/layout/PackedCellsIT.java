package io.saltload.internal.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.table.NewRow;
import io.saltload.table.SaltedTable;
import io.saltload.testing.Mini;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A packed table must answer every question as a table of columns does. */
@Tag("slow")
class PackedCellsIT {
  private static final List<String> PARTS =
      List.of("a", "é", "\"", "\\", "\n", "\t", "\u0001", "😀", " ", "{", ",");
  private static final String LOAD =
      "--regions 2 --buckets 4 --dialect plain --null NA --columns t,id,v,w=m:,q=x\"y";

  private final String packed = Mini.newTable();
  @TempDir File folder;

  @Test
  void readsGiveWhatTheyGiveOfColumns() throws IOException {
    Random random = new Random(3);
    StringBuilder csv = new StringBuilder("t,id,v,w,q\n");
    for (int i = 0; i < 200; i++) {
      csv.append(Sample.START + i).append(",s").append(i % 3);
      for (int column = 0; column < 3; column++) {
        String value =
            random.nextInt(3) == 0
                ? "NA"
                : random
                    .ints(random.nextInt(4), 0, PARTS.size())
                    .mapToObj(PARTS::get)
                    .collect(Collectors.joining());
        csv.append(",\"").append(value.replace("\"", "\"\"")).append('"');
      }
      csv.append('\n');
    }
    URI input = Sample.write(folder, "a.csv", csv.toString());
    String columns = Mini.newTable();
    Mini.load(columns, input, LOAD).ok();
    Mini.load(packed, input, LOAD + " --cells packed --verify files").ok();

    for (String read :
        List.of(
            "scan --json",
            "scan --output csv --reverse",
            "scan --json --columns W --limit 7",
            "scan --columns m:w,v --id-value s1",
            "scan --json --columns none",
            "get --json --at 1704067200005 --id-value s2",
            "get --json --key "
                + Mini.contents(columns).keySet().iterator().next()
                + " --columns id")) {
      assertThat(Mini.run(read + " --table %", packed).ok().out)
          .as(read)
          .isEqualTo(Mini.run(read + " --table %", columns).ok().out);
    }
    assertThat(Mini.contents(packed).values())
        .allSatisfy(row -> assertThat(row.keySet()).contains("d:_").isSubsetOf("d:_", "m:_"));
  }

  @Test
  void theLayoutRemembersAndALaterLoadReplacesTheCellWhole() throws IOException {
    Mini.run("create --table % --id id --regions 1 --cells packed", packed).ok();
    Mini.load(packed, Sample.write(folder, "a.csv", "t,id,v\n2024-01-01,a,1\n"), "").ok();
    URI later = Sample.write(folder, "b.csv", "t,id,w\n2024-01-01,a,\n");
    Mini.load(packed, later, "--mode put").ok();

    assertThat(
            Mini.run("scan --table % --raw --json", packed)
                .ok()
                .lines()
                .get(0)
                .getAsJsonObject("cells")
                .get("d:_")
                .getAsString())
        .isEqualTo("{\"id\":\"a\",\"t\":\"2024-01-01\",\"w\":\"\"}");
    assertThat(Mini.table(packed).getDescriptor().getValue("saltload.format")).isEqualTo("2");
    assertThat(Mini.load(packed, later, "--cells columns").exits(2).text("error"))
        .contains("--cells packed");
  }

  @Test
  void aConflictNamesItsColumn() throws IOException {
    URI input = Sample.write(folder, "a.csv", "t,id,v\n2024-01-01,a,1\n2024-01-01,a,2\n");

    assertThat(Mini.load(packed, input, "--cells packed --dry-run").exits(3).text("error"))
        .contains("differ in d:v");
  }

  @Test
  void theLibraryPacksAndUnpacks() throws IOException {
    Mini.run("create --table % --id id --regions 1 --cells packed", packed).ok();
    try (SaltedTable table = SaltedTable.open(Mini.connection(), packed)) {
      table.put(NewRow.at(Instant.EPOCH, "a").set("v", "say \"hi\"").set("u", "1"));

      assertThat(table.get(Instant.EPOCH, "a").orElseThrow().text("v")).hasValue("say \"hi\"");
      assertThat(Mini.contents(packed).values())
          .containsExactly(Map.of("d:_", "{\"u\":\"1\",\"v\":\"say \\\"hi\\\"\"}"));
    }
  }
}
