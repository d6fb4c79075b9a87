package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.build.shuffle.RangePartitioner;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.WithoutHBase;
import io.saltload.write.load.plan.LoadOptions;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OptionsTest {
  @TempDir File folder;

  private static Run run(String line, Object... values) {
    return Run.offline(Run.words(line, values));
  }

  @Test
  void theOptionReferenceIsCurrent() throws IOException {
    java.nio.file.Path page = Paths.get("docs/options.md");
    if (Boolean.getBoolean("updateDocs")) {
      Files.writeString(page, OptionReference.page());
    }
    assertThat(page)
        .content(UTF_8)
        .as("run: mvn test -Dtest=OptionsTest -DupdateDocs")
        .isEqualTo(OptionReference.page());
  }

  @Test
  void aLoadsHelpStartsWithTheCommonOptionsAndShowsEachOnce() {
    String help = run("load --help").ok().out;
    Function<String, List<String>> flags =
        text ->
            Pattern.compile("(?m)^  (--[a-z-]+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .collect(toList());
    assertThat(flags.apply(help.split("\n\n", -1)[2]))
        .hasSize(12)
        .startsWith("--table", "--input", "--time");
    assertThat(flags.apply(help))
        .containsExactlyInAnyOrderElementsOf(
            Command.LOAD.flags().stream().map(Flag::toString).collect(toList()));
  }

  @ParameterizedTest
  @EnumSource(Command.class)
  void helpShowsExamplesThatParse(Command command) {
    assertThat(run(command.word() + " --help").ok().out).contains("Usage:", "Examples:");
    for (String example : command.examples) {
      List<String> words =
          GenericOptions.apply(
              Pattern.compile("'[^']*'|\\S+")
                  .matcher(example)
                  .results()
                  .map(word -> word.group().replace("'", ""))
                  .collect(toList()),
              LocalBuild.conf());
      Arguments args = new Arguments(command, words.subList(1, words.size()), LocalBuild.conf());
      assertThat(args.has(Flag.TABLE) || args.operands.size() == 2).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "lod;did you mean load?",
        "load --table t --input a --tme t;did you mean --time?",
        "load --table t --input a --id x;needs --time",
        "load --table t --input a --time t --replace;--from and --to",
        "load --table t --input a --time t --buckets 101;1 to 100",
        "scan --table t --zone Mars;--zone",
        "load --table t --input a --time t --max-rejects many;--max-rejects",
        "scan --table t --from 2024-02-01 --to 2024-01-01;must be before",
        "status --table a/b;not a table name",
        "status --table;needs a value",
        "status --table a --table b;more than once",
        "get --table t;--key",
        "delete --table t;needs --from",
        "clean --table t --older-than 7;as in 90s",
        "load --table t --input a --time t --id-value x;needs --replace",
        "load --table t --input a --time t --replace --id-value x --only-new;contradict",
        "verify --table t --from 2024-01-01;it belongs to load, backfill",
        "load --table t --input a --time t --columns a=x,b=x;two columns"
      })
  void badOptionsExitTwoBeforeConnecting(String line, String message) {
    Run run = run(line.replaceFirst("^\\w+", "$0 --json")).exits(2);
    assertThat(run.text("status")).isEqualTo("failed");
    assertThat(run.text("error")).contains(message);
  }

  @Test
  void aJobFileGivesOptionsAndFlagsWin() throws IOException {
    URI job =
        Sample.write(
            folder,
            "job",
            "\uFEFFtable = a \r\n"
                + "input=x\r\n"
                + "input=y\r\n"
                + "time=Zeit ü\r\n"
                + "null=\\N\r\n"
                + "delimiter=\\t\r\n"
                + "force=true\r\n"
                + "dry-run=false\r\n");
    LoadOptions options =
        OptionReader.load(
            new Arguments(
                Command.LOAD,
                Run.words("--job % --table b --zone -07:00", job),
                LocalBuild.conf()));
    assertThat(
            List.of(
                options.table.name,
                options.inputs,
                options.input.timeColumns,
                options.input.nullText,
                options.input.delimiter,
                options.force,
                options.dryRun,
                options.input.zone))
        .hasToString("[b, [x, y], [Zeit ü], \\N, \t, true, false, -07:00]");
    assertThat(run("load --job %", Sample.write(folder, "typo", "tabel=a")).exits(2).err)
        .contains("did you mean table?");
  }

  @Test
  void aFeedsJobFileNeverChoosesWhatADeleteRemoves() throws IOException {
    assertThat(
            run("delete --job %", Sample.write(folder, "feed", "table=t\ninput=x\nfrom=2024-01-01"))
                .exits(2)
                .err)
        .contains("needs --from");
  }

  @Test
  void genericOptionsWorkAnywhere() {
    Configuration conf = LocalBuild.conf();
    assertThat(GenericOptions.apply(Run.words("-Da=1 load --null -Dnot=generic -D b=2"), conf))
        .containsExactly("load", "--null", "-Dnot=generic");
    assertThat(conf.get("a") + conf.get("b")).isEqualTo("12");
  }

  @ParameterizedTest
  @CsvSource({
    "workflow.xml,oozie-workflow-1.0.xsd",
    "coordinator.xml,oozie-coordinator-0.5.xsd",
    "landing-workflow.xml,oozie-workflow-1.0.xsd",
    "upkeep-workflow.xml,oozie-workflow-1.0.xsd",
    "upkeep-coordinator.xml,oozie-coordinator-0.5.xsd",
    "landing-coordinator.xml,oozie-coordinator-0.5.xsd"
  })
  void oozieFilesAreValid(String file, String schema) throws Exception {
    javax.xml.validation.Validator validator =
        javax.xml.validation.SchemaFactory.newDefaultInstance()
            .newSchema(getClass().getResource("/" + schema))
            .newValidator();
    String xml = Files.readString(Paths.get("jobs/oozie", file));
    validator.validate(new javax.xml.transform.stream.StreamSource(new StringReader(xml)));
    assertThatThrownBy(
            () ->
                validator.validate(
                    new javax.xml.transform.stream.StreamSource(
                        new StringReader(xml.replace("<action", "<act/><action")))))
        .hasMessageContaining("act");
  }

  @Test
  void anUnreachableClusterIsNamedByItsRegistry() throws IOException {
    try (java.net.ServerSocket silent =
        new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      String server = "localhost:" + silent.getLocalPort();
      Run run =
          Run.inProcess(
              LocalBuild.conf(),
              null,
              Run.words(
                  "status --table t -Dsaltload.connect.timeout.seconds=1"
                      + " -Dhbase.client.registry.impl=org.apache.hadoop.hbase.client.RpcConnectionRegistry"
                      + " -D %",
                  "hbase.client.bootstrap.servers=" + server));

      assertThat(run.exits(1).err)
          .contains("through the servers " + server)
          .doesNotContain("ZooKeeper");
    }
  }

  @Test
  void aSwitchOnTheCommandLineTurnsOffAJobFiles(@TempDir File jobs) throws IOException {
    String job =
        "--job "
            + Sample.write(jobs, "job", "table=t\ninput=a\ntime=t\nonly-new=true\nforce=false\n")
                .getPath();
    assertThat(LocalBuild.options(Run.words(job), LocalBuild.conf()).onlyNew).isTrue();
    LoadOptions off =
        LocalBuild.options(Run.words(job + " --only-new=false --force=true"), LocalBuild.conf());
    assertThat(List.of(off.onlyNew, off.force)).containsExactly(false, true);
    assertThatThrownBy(() -> LocalBuild.options(Run.words(job + " --force=no"), LocalBuild.conf()))
        .hasMessageContaining("true or false");
  }

  @Test
  void onlyTheCommandLineSetsTheReducers(@TempDir File site) throws IOException {
    String xml =
        "<configuration><property><name>mapreduce.job.reduces</name><value>%d</value></property></configuration>";
    URI stated = Sample.write(site, "mine.xml", String.format(xml, 4));
    Map<String, Integer> reducers =
        Map.of("--json", 100, "-Dmapreduce.job.reduces=5", 5, "-conf " + stated.getPath(), 4);
    for (Map.Entry<String, Integer> line : reducers.entrySet()) {
      Configuration conf = new Configuration(false);
      conf.addResource(new Path(Sample.write(site, "mapred-site.xml", String.format(xml, 2))));
      conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
      GenericOptions.apply(Run.words(line.getKey()), conf);
      assertThat(
              RangePartitioner.plan(
                      SplitPlan.bySalts(100, 100),
                      100,
                      RangePartitioner.reducersFor(new WithoutHBase(conf), 1L << 40, 1))
                  .regions())
          .as(line.getKey())
          .isEqualTo(line.getValue());
    }
  }
}
