package io.saltload.testing;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * A seeded table with every type, two families, and values that are easy to lose on a way out and
 * in.
 */
public final class AwkwardTable {
  public static final int ROWS = 40;
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "text",
                  List.of(
                      "",
                      "-low",
                      "=1+1",
                      " spaced ",
                      "a,\"b\"\nc",
                      "null",
                      "\\N",
                      "\\x41",
                      "Zürich",
                      "007",
                      "{\"a\": 1}"),
              "note", List.of("", "in another family"),
              "pos.x", List.of("1", ""),
              "ok", List.of("true", "no"),
              "n", List.of("-1", "2147483647"),
              "big", List.of("9007199254740993", "0"),
              "f", List.of("0.1", "-Infinity"),
              "x", List.of("21.50", "NaN", "2e23", "-0.0"),
              "price", List.of("-1.50", "3", "12345678901234567890.123")));

  private AwkwardTable() {}

  /** Returns the name of a new one, loaded with these further options. */
  public static String create(File folder, String options) throws IOException {
    Random random = new Random(14);
    StringBuilder lines = new StringBuilder();
    for (int row = 0; row < ROWS; row++) {
      JsonObject record = new JsonObject();
      record.addProperty("t", Instant.ofEpochMilli((row - 3) * 3_600_001L).toString());
      record.addProperty("site", List.of("a|b", "c\\", "é", "${x}").get(row % 4));
      record.addProperty("unit", "0" + row % 3);
      VALUES.forEach(
          (name, values) -> {
            if (random.nextInt(4) > 0) {
              record.addProperty(name, values.get(random.nextInt(values.size())));
            }
          });
      lines.append(record).append('\n');
    }
    String table = Mini.newTable();
    Mini.run(
            "load --table % --input % --time t --buckets 4 --regions 2 --family d --family raw"
                + " --columns t,site,unit,text,note=raw:note,pos.x,ok,n,big,f,x,price"
                + " --types ok=boolean,n=int,big=long,f=float,x=double,price=decimal "
                + options,
            table,
            Sample.write(folder, table + ".jsonl", lines.toString()))
        .ok();
    return table;
  }
}
