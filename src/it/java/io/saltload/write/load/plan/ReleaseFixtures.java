package io.saltload.write.load.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.stored.Fixture;
import io.saltload.testing.Driver;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Has the first release write down what it stores. Only {@code .ci/fixtures} runs this. */
class ReleaseFixtures {
  /** Each load's input and options. Together they set every option that a load's id depends on. */
  private static final List<List<String>> LOADS =
      List.of(
          List.of(
              "t,id,v\n1700000000000,s1,a\n1700000000000,s1,a\n-1,s|2,\n",
              "--time t --id id --time-format epoch-millis"),
          List.of(
              "{\"t\":\"2024-01-01\",\"p\":{\"x\":1.50}}\n{\"t\":\"never\"}\n",
              "--time t --format jsonl --max-rejects 1 --buckets 16"),
          List.of(
              "title\n"
                  + "01/02/2024;08:00;a;NA;;1\n"
                  + "01/02/2024;08:00;a;x;;2\n"
                  + "02/03/2024;08:00;b;y;z;3\n",
              "--field-names day,hour,a+b,p,q,r --time day,hour --id a+b --skip-lines 1 --delimiter"
                  + " ; --quotes off --encoding windows-1252 --null NA --zone Europe/Paris"
                  + " --time-format iso dd/MM/yyyy~HH:mm --skip-empty-cells --on-conflict last"
                  + " --family m --columns p,q=n:,r=other"),
          List.of(
              "t,id\n2024-01-01,a\n2024-03-01,b\n",
              "--time t --id id --buckets 2 --replace --from 2024-01-01 --to 2024-02-01"));

  @Test
  void write() throws Exception {
    List<String> lines = new ArrayList<>();
    for (List<String> load : LOADS) {
      lines.add(fixture("f" + lines.size(), load.get(0), load.get(1)).toString());
    }
    Files.write(StoredFormatTest.FILE.toPath(), lines);
    assertThat(StoredFormatTest.FILE).isNotEmpty();
  }

  private static JsonObject fixture(String table, String input, String options) throws Exception {
    FileSystem fs = Mini.HBASE.getTestFileSystem();
    Path file = new Path("/in/" + table);
    try (OutputStream out = fs.create(file)) {
      out.write(input.getBytes(UTF_8));
    }
    Run run =
        Driver.ofCommit(Fixture.FIRST, 0)
            .run(
                Progress.SILENT,
                StoredFormatTest.words(
                    "load --json --regions 2 --work-dir /saltload --table "
                        + table
                        + " --input "
                        + file
                        + " "
                        + options))
            .ok();
    FileStatus status = fs.getFileStatus(file);
    Map<String, String> layout = new TreeMap<>();
    Mini.table(table)
        .getDescriptor()
        .getValues()
        .forEach((name, value) -> layout.put(name.toString(), value.toString()));
    layout.keySet().removeIf(name -> !name.startsWith("saltload."));
    Result cells =
        Mini.table("saltload_ledger")
            .getScanner(
                new Scan()
                    .setStartStopRowForPrefixScan(
                        Bytes.toBytes(layout.get("saltload.table.id") + "/")))
            .next();
    JsonObject fixture = new JsonObject();
    fixture.addProperty("input", input);
    fixture.addProperty("options", options);
    fixture.addProperty(
        "file", status.getPath() + " " + status.getLen() + " " + status.getModificationTime());
    fixture.add("layout", Json.tree(layout));
    fixture.addProperty("loadId", run.text("loadId"));
    fixture.addProperty(
        "record", Bytes.toString(cells.getValue(Bytes.toBytes("l"), Bytes.toBytes("r"))));
    fixture.addProperty(
        "detail", Bytes.toString(cells.getValue(Bytes.toBytes("l"), Bytes.toBytes("d"))));
    try (InputStream in =
        fs.open(fs.globStatus(new Path("/saltload/" + table + "/*/*/*/receipts/0"))[0].getPath())) {
      fixture.addProperty("receipts", Hex.encodeHexString(in.readAllBytes()));
    }
    fixture.add("rows", Json.tree(Mini.contents(table)));
    return fixture;
  }
}
