package io.saltload;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Examples;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.Standalone;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark in local mode, in a JVM that has only Spark, HBase's client and the library. */
@Tag("spark")
@Tag("own-jvm")
class SparkIT {
  private final String table = Mini.newTable();
  @TempDir File folder;

  private static String classPath() throws IOException {
    return Stream.concat(
            Arrays.stream(new File(Standalone.home(), "jars").listFiles()).map(File::toString),
            Stream.of(Files.readString(Paths.get("target/hbase-client.classpath"))))
        .collect(joining(":"));
  }

  private List<String> spark(File jar, String line, Object... values) throws Exception {
    Configuration site = new Configuration(false);
    Stream.of(HConstants.ZOOKEEPER_QUORUM, HConstants.ZOOKEEPER_CLIENT_PORT)
        .forEach(key -> site.set(key, Mini.conf().get(key)));
    Clusters.writeSiteFiles(site, new File(folder, "conf"));
    List<String> command =
        Clusters.java(
            String.join(":", folder + "/conf", jar.toString(), Examples.LIBRARY, classPath()));
    command.addAll(
        Run.words(
            "-Xmx1g --add-opens=java.base/java.lang.invoke=ALL-UNNAMED -Dspark.master=local[2]"
                + " -Dspark.app.name=test -Dspark.ui.enabled=false -Dspark.driver.host=127.0.0.1 "
                + line,
            values));
    ProcessBuilder process = new ProcessBuilder(command).directory(folder);
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return Run.of(process).ok().out.lines().collect(toList());
  }

  private File program(String name) throws IOException {
    return Examples.compile(new File("src/it/java-spark", name + ".java"), classPath(), folder);
  }

  @Test
  void anRddReadsAQuery() throws Exception {
    Mini.run(
            "load --table % --input % --time t --id id --types celsius=double",
            table,
            Sample.write(
                folder,
                "a.csv",
                "t,id,celsius\n"
                    + "2024-02-28,s1,99\n"
                    + "2024-03-01,s1,20.5\n"
                    + "2024-03-02,s1,21.5\n"
                    + "2024-03-02,s2,-3\n"
                    + "2024-03-03,s2,\n"))
        .ok();
    assertThat(spark(program("Warmest"), "Warmest % 2024-03-01T00:00:00Z", table))
        .containsExactlyInAnyOrder("(s1,21.5)", "(s2,-3.0)");
  }

  @ParameterizedTest
  @CsvSource({"time-first,columns,JavaSerializer", "id-first,packed,KryoSerializer"})
  void eachRowComesOnceThoughRegionsSplit(String order, String cells, String serializer)
      throws Exception {
    Mini.load(
            table,
            Sample.minutes(0, 700, "v").writeTo(folder, "a.csv"),
            "--buckets 1 --regions 1 --key-order % --cells %",
            order,
            cells)
        .ok();
    String middle = List.copyOf(Mini.contents(table).keySet()).get(350);
    List<String> values =
        spark(
            program("CollectAcrossASplit"),
            "-Dspark.serializer=org.apache.spark.serializer."
                + serializer
                + " CollectAcrossASplit % %",
            table,
            middle);
    assertThat(Mini.HBASE.getAdmin().getRegions(TableName.valueOf(table))).hasSize(2);
    assertThat(values.stream().sorted())
        .isEqualTo(
            IntStream.range(0, 700)
                .mapToObj(i -> "s" + i % 7 + "=v" + i)
                .sorted()
                .collect(toList()));
  }

  @Test
  void anExportOpensWithItsTypes() throws Exception {
    Mini.run(
            "load --table % --input % --time t --id id --types"
                + " ok=boolean,n=int,big=long,f=float,x=double,price=decimal",
            table,
            Sample.write(
                folder,
                "a.jsonl",
                "{'t':'1969-12-31T23:59:59.123Z','id':'s1','ok':true,'n':1,'big':2,'f':0.5,'x':21.5,'price':'-1.50','text':''}\n{'t':'2024-03-01T00:00:00Z','id':'s2'}\n"
                    .replace('\'', '"')))
        .ok();
    File out = new File(folder, "out");
    Mini.run("export --table % --out %", table, out.toURI()).ok();
    assertThat(
            spark(
                program("OpenParquet"),
                "-Dspark.sql.session.timeZone=UTC OpenParquet %",
                out.toURI()))
        .containsExactly(
            "struct<saltload_time:timestamp,id:string,big:bigint,f:float,n:int,ok:boolean,price:decimal(38,2),t:string,text:string,x:double>",
            "{'saltload_time':'1969-12-31T23:59:59.123Z','id':'s1','big':2,'f':0.5,'n':1,'ok':true,'price':-1.50,'t':'1969-12-31T23:59:59.123Z','text':'','x':21.5}"
                .replace('\'', '"'),
            "{'saltload_time':'2024-03-01T00:00:00.000Z','id':'s2','t':'2024-03-01T00:00:00Z'}"
                .replace('\'', '"'));
  }
}
