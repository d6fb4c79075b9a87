package io.saltload;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The DAG under a real Airflow scheduler, against the embedded HBase. -Dairflow.prefix names its
 * installation.
 */
@Tag("airflow")
class AirflowIT {
  private static final File PREFIX =
      new File(System.getProperty("airflow.prefix", "target/airflow")).getAbsoluteFile();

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
    // A shell would expand this folder's name.
    String data = "data $HOME `id`";
    for (int hour = 0; hour < 3; hour++) {
      Sample.minutes(60 * hour, 60 * hour + 60, "v").writeTo(folder, data + "/0" + hour + ".csv");
    }
    Sample.write(folder, data + "/bad.csv", "t,id\nnever,a\n");
    Sample.write(
        folder,
        "feeds $USER/good.properties",
        "table=good\ntime=t\nid=id\ninput=" + folder + "/" + data + "/{HH}.csv\n");
    Sample.write(
        folder,
        "feeds $USER/bad.properties",
        "table=bad\ntime=t\nid=id\ninput=" + folder + "/" + data + "/bad.csv\n");
    // The second hour's file is late: it arrives once a first try has missed it.
    Files.move(new File(folder, data + "/01.csv").toPath(), new File(folder, "late.csv").toPath());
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
  void backfillsThreeIntervalsWithARetryAndDoesNotRetryBadData() throws Exception {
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
              "dags unpause saltload_bad",
              "backfill create --dag-id saltload_good --from-date 2024-01-01T00:00:00Z --to-date"
                  + " 2024-01-01T02:30:00Z",
              "backfill create --dag-id saltload_bad --from-date 2024-01-01T00:00:00Z --to-date"
                  + " 2024-01-01T00:30:00Z")) {
        Run.of(airflow(step)).ok();
      }
      services.add(serve("api-server --host 127.0.0.1 --workers 1 --port " + port));
      Clusters.await("the API server is up", () -> listens(port));
      services.add(serve("scheduler --skip-serve-logs"));
      String tasks =
          "select dag_id, state, try_number from task_instance where run_id like 'backfill%' order"
              + " by dag_id, run_id";
      Clusters.await(
          "a try misses the late file",
          () -> query(tasks).contains("saltload_good up_for_retry 1"));
      Files.move(
          new File(folder, "late.csv").toPath(),
          new File(folder, "data $HOME `id`/01.csv").toPath());
      Clusters.await(
          "all runs end",
          () -> query(tasks).stream().allMatch(task -> task.matches(".* (success|failed) .*")));
      assertThat(query(tasks))
          .containsExactly(
              "saltload_bad failed 1",
              "saltload_good success 1",
              "saltload_good success 2",
              "saltload_good success 1");
      assertThat(
              query(
                  "select json_extract(value, '$.status'), json_extract(value, '$.loaded') from"
                      + " xcom where run_id like 'backfill%'"))
          .containsExactly("loaded 60", "loaded 60", "loaded 60");
      assertThat(saltload("verify --table good --json").number("rows")).isEqualTo(180);
    } finally {
      services.forEach(
          service ->
              Stream.concat(service.descendants(), Stream.of(service.toHandle()))
                  .forEach(ProcessHandle::destroyForcibly));
      saltload("local stop");
    }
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
