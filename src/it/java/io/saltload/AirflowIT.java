package io.saltload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The DAG under a real Airflow scheduler, against the embedded HBase. -Dairflow.prefix names its
 * installation.
 */
@Tag("airflow")
@Tag("own-jvm")
class AirflowIT {
  private static final File PREFIX =
      new File(System.getProperty("airflow.prefix", "target/airflow")).getAbsoluteFile();

  /** Three whole hours have passed since, with no scheduler running. */
  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(3, ChronoUnit.HOURS);

  @TempDir File folder;
  private final Map<String, String> environment = new HashMap<>();

  private ProcessBuilder command(String program, List<String> words) {
    ProcessBuilder command =
        new ProcessBuilder(
            Stream.concat(Stream.of(PREFIX + "/bin/" + program), words.stream()).collect(toList()));
    command.environment().putAll(environment);
    return command.directory(folder);
  }

  private ProcessBuilder airflow(String line, Object... values) {
    return command("airflow", Run.words(line, values));
  }

  private List<String> query(String sql) throws Exception {
    String script =
        "import sqlite3,sys\n"
            + "for row in sqlite3.connect(sys.argv[1],timeout=60).execute(sys.argv[2]):"
            + " print(*row)";
    return Run.of(command("python", List.of("-c", script, folder + "/airflow/airflow.db", sql)))
        .ok()
        .out
        .lines()
        .collect(toList());
  }

  private Run saltload(String line) throws Exception {
    return Run.of(Clusters.runScript(new File("."), new File(folder, "home"), Run.words(line)))
        .ok();
  }

  private void writeFeeds() throws IOException {
    // One more, in case an hour ends while the test runs.
    for (int hour = 0; hour < 4; hour++) {
      int minute = (int) ((start.toEpochMilli() - Sample.START) / 60_000) + 60 * hour;
      FileUtils.write(fileOf(hour), Sample.minutes(minute, minute + 60, "v").csv(), UTF_8);
    }
    File data = fileOf(0).getParentFile();
    Sample.write(data, "bad.csv", "t,id\nnever,a\n");
    String common = "time=t\nid=id\ninput=" + data;
    Sample.write(
        folder,
        "feeds $USER/good.properties",
        "table=good\nfrom=" + start + "\n" + common + "/{HH}.csv\n");
    Sample.write(
        folder,
        "feeds $USER/bad.properties",
        "table=bad\nfrom=" + start.plus(2, ChronoUnit.HOURS) + "\n" + common + "/bad.csv\n");
    Sample.minutes(0, 30, "v").writeTo(folder, "landing/a.csv");
    Sample.write(
        folder,
        "feeds $USER/landing.properties",
        "table=landing\ntime=t\nid=id\nonly-new=true\ninput=" + folder + "/landing\n");
    // The second hour's file is late: it arrives once a first try has missed it.
    Files.move(fileOf(1).toPath(), new File(folder, "late.csv").toPath());
  }

  private File fileOf(int hour) {
    // A shell would expand this folder's name.
    return new File(
        folder,
        String.format(
            "data $HOME `id`/%02d.csv",
            start.plus(hour, ChronoUnit.HOURS).atZone(ZoneOffset.UTC).getHour()));
  }

  private void configure(int port) {
    environment.putAll(
        Map.of(
            "AIRFLOW_HOME",
            folder + "/airflow",
            "PATH",
            PREFIX + "/bin:" + System.getenv("PATH"),
            "SALTLOAD_HOME",
            folder + "/home",
            "SALTLOAD_COMMAND",
            new File("run.sh").getAbsolutePath(),
            "SALTLOAD_FEEDS",
            folder + "/feeds $USER",
            "SALTLOAD_RETRY_SECONDS",
            "15"));
    Map.of(
            "CORE__DAGS_FOLDER",
            new File("jobs/airflow").getAbsolutePath(),
            "CORE__LOAD_EXAMPLES",
            "false",
            "CORE__PARALLELISM",
            "2",
            "API__BASE_URL",
            "http://127.0.0.1:" + port,
            "CORE__EXECUTION_API_SERVER_URL",
            "http://127.0.0.1:" + port + "/execution/",
            "API_AUTH__JWT_SECRET",
            UUID.randomUUID().toString().repeat(2))
        .forEach((name, value) -> environment.put("AIRFLOW__" + name, value));
  }

  @Test
  void catchesUpWithARetryTakesAManualRunAndDoesNotRetryBadData() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    configure(port);
    writeFeeds();
    List<Process> services = new ArrayList<>();
    saltload("local start");
    try {
      for (String step :
          List.of(
              "db migrate",
              "dags reserialize",
              "dags unpause saltload_good",
              "dags unpause saltload_bad")) {
        Run.of(airflow(step)).ok();
      }
      services.add(serve("api-server --host 127.0.0.1 --workers 1 --port " + port));
      Clusters.await("the API server is up", () -> listens(port));
      services.add(serve("scheduler --skip-serve-logs"));
      String tasks =
          "select dag_id, state, try_number from task_instance where run_id like 'scheduled%' order"
              + " by dag_id, run_id";
      Clusters.await(
          "a try misses the late file",
          () -> query(tasks).contains("saltload_good up_for_retry 1"));
      Files.move(new File(folder, "late.csv").toPath(), fileOf(1).toPath());
      awaitAllRuns(4);
      assertThat(query(tasks))
          .startsWith("saltload_bad failed 1")
          .containsSequence(
              "saltload_good success 1", "saltload_good success 2", "saltload_good success 1");
      assertThat(results("scheduled")).startsWith("loaded 60", "loaded 60", "loaded 60");
      assertThat(
              saltload("scan --table good --json --to " + start.plus(3, ChronoUnit.HOURS))
                  .number("rows"))
          .isEqualTo(180);

      Run.of(airflow("dags trigger saltload_good")).ok();
      Clusters.await("the manual run gives its result", () -> !results("manual").isEmpty());
      assertThat(results("manual")).singleElement().asString().endsWith("loaded 60");

      Run.of(airflow("dags unpause saltload_landing")).ok();
      String landed =
          "select json_extract(value, '$.loaded'), json_extract(value, '$.filesSkipped') from xcom"
              + " where dag_id = 'saltload_landing'";
      Clusters.await("the landing folder is loaded", () -> query(landed).contains("30 0"));
      Sample.minutes(30, 40, "v").writeTo(folder, "landing/b.csv");
      Run.of(airflow("dags trigger saltload_landing")).ok();
      Clusters.await("only the new file is loaded", () -> query(landed).contains("10 1"));
    } finally {
      services.forEach(
          service ->
              Stream.concat(service.descendants(), Stream.of(service.toHandle()))
                  .forEach(ProcessHandle::destroyForcibly));
      saltload("local stop");
    }
  }

  private void awaitAllRuns(int least) throws Exception {
    Clusters.await(
        "all runs end",
        () -> {
          List<String> states = query("select state from task_instance");
          return states.size() >= least
              && states.stream().allMatch(state -> state.matches("success|failed"));
        });
  }

  private List<String> results(String kindOfRun) throws Exception {
    return query(
        "select json_extract(value, '$.status'), json_extract(value, '$.loaded') from xcom where"
            + " run_id like '"
            + kindOfRun
            + "%' order by run_id");
  }

  private Process serve(String line) throws IOException {
    return airflow(line)
        .redirectErrorStream(true)
        .redirectOutput(new File("target/airflow-" + Run.words(line).get(0) + ".log"))
        .start();
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
