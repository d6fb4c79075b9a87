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
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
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

  /** The simulated day has just ended. */
  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(1, ChronoUnit.DAYS);

  /** What the table should hold: the value for each minute of the day and id. */
  private final Map<String, String> delivered = new TreeMap<>();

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
    // A shell would expand these folders' names.
    String common = "time=t\nid=id\nregions=1\nbuckets=4\ninput=" + folder + "/data $HOME `id`/";
    Sample.write(
        folder,
        "feeds $USER/hourly.properties",
        "table=hourly\nfrom=" + start + "\n" + common + "{dd}/{HH}/*.csv\n");
    Sample.write(
        folder, "feeds $USER/hourly.retention", "table=hourly\nolder-than=30d\nmax-removed=5\n");
    Sample.write(
        folder, "feeds $USER/landing.properties", "table=landing\n" + common + "landing\n");
    assertThat(new File(folder, "metrics").mkdir()).isTrue();
  }

  /** Adds a record for each of some minutes of the day to a file of an hour's folder. */
  private void deliver(int hour, String name, int... minutes) throws IOException {
    File file = fileOf(hour, name);
    StringBuilder text = new StringBuilder(file.exists() ? "" : "t,id,v\n");
    for (int minute : minutes) {
      Instant time = start.plus(minute, ChronoUnit.MINUTES);
      text.append(time + "," + name + "," + minute + "\n");
      delivered.put(time + " " + name, Integer.toString(minute));
    }
    FileUtils.write(file, text, UTF_8, true);
  }

  private File fileOf(int hour, String name) {
    return new File(
        folder,
        "data $HOME `id`/"
            + DateTimeFormatter.ofPattern("dd/HH/")
                .withZone(ZoneOffset.UTC)
                .format(start.plus(hour, ChronoUnit.HOURS))
            + name
            + ".csv");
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
            "SALTLOAD_METRICS",
            folder + "/metrics",
            "SALTLOAD_CLEAN_AFTER",
            "0s",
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
  void aDayOfLateRecordsAndLateFilesLosesNothing() throws Exception {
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
          List.of("db migrate", "dags reserialize", "dags unpause saltload_hourly")) {
        Run.of(airflow(step)).ok();
      }
      services.add(serve("api-server --host 127.0.0.1 --workers 1 --port " + port));
      Clusters.await("the API server is up", () -> listens(port));
      services.add(serve("scheduler --skip-serve-logs"));
      playTheDay();
      holdAFile();
      keepUp();
      retryALandingFolder();
    } finally {
      services.forEach(
          service ->
              Stream.concat(service.descendants(), Stream.of(service.toHandle()))
                  .forEach(ProcessHandle::destroyForcibly));
      saltload("local stop");
    }
  }

  /**
   * Each hour has a late record, and some a late or a growing file. Only every third has a run, as
   * if the scheduler had been down.
   */
  private void playTheDay() throws Exception {
    for (int hour = 0; hour < 24; hour++) {
      deliver(hour, "a", 60 * hour + 10, 60 * hour + 40, 60 * hour - 5);
      if (hour % 4 == 3) {
        deliver(hour - 3, "late", 60 * (hour - 3) + 20);
      }
      if (hour % 5 == 4) {
        deliver(hour - 4, "a", 60 * (hour - 4) + 50);
      }
      if (hour % 3 == 2) {
        assertThat(trigger("saltload_hourly")).isEqualTo("success 1");
      }
    }
    assertThat(table()).isEqualTo(delivered);
  }

  private void holdAFile() throws Exception {
    String whole = Files.readString(fileOf(7, "a").toPath());
    Files.writeString(fileOf(7, "a").toPath(), whole.replaceFirst(".*,460\n", ""));
    deliver(23, "last", -100_000);
    File metrics = new File(folder, "metrics/saltload_hourly.load.prom");
    assertThat(trigger("saltload_hourly")).isEqualTo("failed 1");
    assertThat(metrics).content(UTF_8).contains("count=\"filesHeld\"} 1\n");
    assertThat(table()).isEqualTo(delivered);

    Files.writeString(fileOf(7, "a").toPath(), whole);
    assertThat(trigger("saltload_hourly")).isEqualTo("success 1");
    assertThat(metrics).content(UTF_8).contains("count=\"filesHeld\"} 0\n");
  }

  private void keepUp() throws Exception {
    Run.of(airflow("dags unpause saltload_hourly_upkeep")).ok();
    Clusters.await(
        "the day's upkeep ends",
        () ->
            query(
                        "select state from dag_run where dag_id = 'saltload_hourly_upkeep' and"
                            + " end_date is not null")
                    .size()
                == 1);
    assertThat(
            query(
                "select json_extract(value, '$.status'), json_extract(value, '$.removed') from xcom"
                    + " where dag_id = 'saltload_hourly_upkeep'"))
        .containsExactlyInAnyOrder("cleaned None", "deleted 1");
    delivered.keySet().removeIf(key -> key.endsWith("last"));
    assertThat(fileOf(23, "last").setLastModified(System.currentTimeMillis())).isTrue();
    assertThat(trigger("saltload_hourly")).isEqualTo("success 1");
    assertThat(table()).isEqualTo(delivered);
  }

  private void retryALandingFolder() throws Exception {
    Run.of(airflow("dags unpause saltload_landing")).ok();
    Clusters.await(
        "a try finds no folder",
        () ->
            query("select state from task_instance where dag_id = 'saltload_landing'")
                .contains("up_for_retry"));
    Sample.minutes(0, 30, "v").writeTo(folder, "data $HOME `id`/landing/a.csv");
    Clusters.await(
        "the retry loads it",
        () ->
            query(
                    "select json_extract(value, '$.loaded') from xcom where dag_id ="
                        + " 'saltload_landing'")
                .contains("30"));
  }

  /** Returns the state in which the run's task ends, and its number of tries. */
  private String trigger(String dag) throws Exception {
    String run = UUID.randomUUID().toString();
    Run.of(airflow("dags trigger % --run-id %", dag, run)).ok();
    String ended =
        "select state, try_number from task_instance where state in ('success', 'failed') and"
            + " run_id = '"
            + run
            + "'";
    Clusters.await(
        "the run ends",
        () -> {
          Thread.sleep(500);
          return !query(ended).isEmpty();
        });
    return query(ended).get(0);
  }

  private Map<String, String> table() throws Exception {
    return saltload("scan --table hourly --output jsonl").lines().stream()
        .map(row -> row.getAsJsonObject("cells"))
        .collect(
            Collectors.toMap(
                cells -> cells.get("d:t").getAsString() + " " + cells.get("d:id").getAsString(),
                cells -> cells.get("d:v").getAsString()));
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
