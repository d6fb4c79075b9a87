package io.saltload.write;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.ByteText;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.MD5Hash;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The manual's recipes, on tables that a plain HBase client fills too. */
class OwnKeysIT {
  private static final byte[] FAMILY = {'d'};
  private static final byte[] COUNTS = {'m'};
  private static final byte[] TEXT = {'v'};
  private static final byte[] NUMBER = {'n'};
  private static final long START = 1_700_000_000_000L;

  /**
   * Each with the key as an application makes it: the start that all of a user's rows share, and
   * the rest.
   */
  enum Recipe {
    HASH_CODE("{user|hashcode|abs|mod 16|pad 2}:{user}:{@time}") {
      @Override
      byte[] prefix(String user) {
        return Bytes.toBytes(String.format("%02d:%s:", Math.abs(user.hashCode() % 16), user));
      }
    },
    MD5_PREFIX("{user|md5|first 4}/{user}/{@time}") {
      @Override
      byte[] prefix(String user) {
        return Bytes.toBytes(
            MD5Hash.getMD5AsHex(Bytes.toBytes(user)).substring(0, 4) + "/" + user + "/");
      }
    },
    REVERSED_TIME("{user}\\x00{@time|invert|long}") {
      @Override
      byte[] prefix(String user) {
        return Bytes.toBytes(user + "\0");
      }

      @Override
      byte[] rest(long millis) {
        return Bytes.toBytes(Long.MAX_VALUE - millis);
      }
    },
    BINARY_SALT("{user|hashcode|mask|mod 8|byte}{user}#{@time|long}") {
      @Override
      byte[] prefix(String user) {
        return Bytes.add(
            new byte[] {(byte) ((user.hashCode() & Integer.MAX_VALUE) % 8)},
            Bytes.toBytes(user + "#"));
      }

      @Override
      byte[] rest(long millis) {
        return Bytes.toBytes(millis);
      }
    },
    READY_MADE("{rowkey}") {
      @Override
      byte[] prefix(String user) {
        return Bytes.toBytes(user + "_");
      }
    };

    final String template;

    Recipe(String template) {
      this.template = template;
    }

    abstract byte[] prefix(String user);

    byte[] rest(long millis) {
      return Bytes.toBytes(Long.toString(millis));
    }

    byte[] key(int user, int second) {
      return Bytes.add(prefix(nameOf(user)), rest(START + 1000L * second));
    }

    Put put(int user, int second, String text) {
      return new Put(key(user, second))
          .addColumn(FAMILY, TEXT, Bytes.toBytes(text))
          .addColumn(COUNTS, NUMBER, Bytes.toBytes((long) second));
    }
  }

  private static String nameOf(int user) {
    return "customer-" + 7919 * user;
  }

  private final String name = Mini.newTable();
  @TempDir Path folder;

  /** The application has seconds 0 and 1 of each user. The load overwrites 1, and adds 2. */
  private Run load(Table table, Recipe recipe, int users) throws IOException {
    StringBuilder text = new StringBuilder("user,time,rowkey,v,n\n");
    for (int user = 0; user < users; user++) {
      table.put(List.of(recipe.put(user, 0, "theirs"), recipe.put(user, 1, "theirs")));
      for (int second = 1; second <= 2; second++) {
        long millis = START + 1000L * second;
        text.append(String.format("%s,%d,%1$s_%2$d,loaded,%d%n", nameOf(user), millis, second));
      }
    }
    return Mini.run(
            "load --json --table % --input % --time time --key-template % --columns v,n=m:n --types"
                + " n=long --verify %",
            name,
            Files.writeString(folder.resolve("a.csv"), text).toUri(),
            recipe.template,
            recipe == Recipe.MD5_PREFIX ? "files" : "full")
        .ok();
  }

  private Table create() throws IOException {
    return Mini.HBASE.createTable(
        TableName.valueOf(name), new byte[][] {FAMILY, COUNTS}, new byte[][] {{4}, {'0', '8'}});
  }

  @ParameterizedTest
  @EnumSource
  void theSameReadsFindTheRowsOfBoth(Recipe recipe) throws IOException {
    assertThat(Files.readString(Paths.get("docs/keys.md")))
        .contains(recipe.template.replace("|", "\\|"));
    try (Table table = create()) {
      TableDescriptor before = table.getDescriptor();

      load(table, recipe, 30);

      for (int user = 0; user < 30; user++) {
        assertThat(table.get(new Get(recipe.key(user, 2))).getValue(COUNTS, NUMBER))
            .isEqualTo(Bytes.toBytes(2L));
        try (ResultScanner rows =
            table.getScanner(new Scan().setRowPrefixFilter(recipe.prefix(nameOf(user))))) {
          assertThat(rows)
              .extracting(
                  row ->
                      Bytes.toLong(row.getValue(COUNTS, NUMBER))
                          + Bytes.toString(row.getValue(FAMILY, TEXT)))
              .containsExactlyInAnyOrder("0theirs", "1loaded", "2loaded");
        }
      }
      assertThat(table.getDescriptor()).isEqualTo(before);
    }
  }

  @Test
  void readsGoByKeys() throws IOException {
    try (Table table = create()) {
      load(table, Recipe.BINARY_SALT, 3);
    }
    String key = ByteText.print(Recipe.BINARY_SALT.key(1, 2));
    List<String> keys =
        Mini.run("scan --table % --output jsonl", name).ok().lines().stream()
            .map(row -> row.get("key").getAsString())
            .collect(toList());

    assertThat(keys)
        .hasSize(9)
        .contains(key)
        .isSortedAccordingTo(Comparator.comparing(ByteText::parse, Arrays::compareUnsigned));
    assertThat(Mini.run("scan --table % --output jsonl --after %", name, keys.get(6)).ok().lines())
        .hasSize(2);
    assertThat(Mini.run("get --json --table % --key %", name, key).ok().out)
        .contains("\"m:n\":\"2\"");
    assertThat(
            Mini.run(
                    "locate --json --table % --at % --id-value %",
                    name, Instant.ofEpochMilli(START + 2000), nameOf(1))
                .ok()
                .text("key"))
        .isEqualTo(key);
    Mini.run("verify --table % --report %", name, folder.resolve("a.html").toUri()).ok();
    assertThat(folder.resolve("a.html")).content().contains(name);
    for (String read :
        List.of(
            "scan --latest",
            "scan --from 2020-01-01",
            "scan --id-value a",
            "export --out /never")) {
      assertThat(Mini.run(read + " --table %", name).exits(2).err).contains("key template");
    }
  }

  @Test
  void anUndoLeavesTheirRowsWhileTheyGoOnWriting() throws Exception {
    Recipe recipe = Recipe.MD5_PREFIX;
    int users = 200;
    try (Table table = create();
        Table theirs = Mini.table(name)) {
      String id = load(table, recipe, users).text("loadId");
      AtomicBoolean stop = new AtomicBoolean();
      Map<List<Integer>, String> expected = new ConcurrentHashMap<>();
      IntStream.range(0, 2 * users).forEach(i -> expected.put(List.of(i / 2, i % 2), "theirs"));
      FutureTask<Integer> writer =
          new FutureTask<>(
              () -> {
                SplittableRandom random = new SplittableRandom(1);
                int puts = 0;
                for (; !stop.get(); puts++) {
                  List<Integer> row = List.of(random.nextInt(users), random.nextInt(4));
                  theirs.put(recipe.put(row.get(0), row.get(1), "put" + puts));
                  expected.put(row, "put" + puts);
                  Thread.sleep(2);
                }
                return puts;
              });
      new Thread(writer).start();
      try {
        Mini.run("undo --table % --load-id %", name, id).ok();
      } finally {
        stop.set(true);
      }

      assertThat(writer.get()).isGreaterThan(10);
      Map<String, String> found = new HashMap<>();
      try (ResultScanner rows = table.getScanner(new Scan())) {
        rows.forEach(
            row ->
                found.put(
                    ByteText.print(row.getRow()), Bytes.toString(row.getValue(FAMILY, TEXT))));
      }
      assertThat(found)
          .isEqualTo(
              expected.entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          row ->
                              ByteText.print(recipe.key(row.getKey().get(0), row.getKey().get(1))),
                          Map.Entry::getValue)));
    }
  }
}
