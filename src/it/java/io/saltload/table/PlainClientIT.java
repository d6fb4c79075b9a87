package io.saltload.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Examples;
import io.saltload.testing.Mini;
import io.saltload.testing.Sample;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainClientIT {
  @Test
  void theManualsExampleFindsALoadsRows(@TempDir File folder) throws Exception {
    String name = Mini.newTable();
    Mini.load(name, Sample.minutes(0, 60, "v").writeTo(folder, "a.csv"), "--regions 2").ok();
    File jar = Examples.fromManual("PlainReader", Clusters.platformClassPath(), folder);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toURI().toURL()});
        Table table = Mini.connection().getTable(TableName.valueOf(name))) {
      Class<?> reader = loader.loadClass("PlainReader");
      Result row =
          (Result)
              reader
                  .getMethod("get", Table.class, long.class, String.class)
                  .invoke(null, table, Sample.START + 9 * 60_000, "s2");
      assertThat(row.getValue(Bytes.toBytes("d"), Bytes.toBytes("v")))
          .asString(UTF_8)
          .isEqualTo("v9");
      assertThat(
              (List<?>)
                  reader
                      .getMethod("window", Table.class, long.class, long.class)
                      .invoke(null, table, Sample.START + 60_000, Sample.START + 11 * 60_000))
          .hasSize(10);
    }
  }
}
