package io.saltload.testing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A standalone Spark master and two workers on loopback, from the installation that .ci/spark
 * names.
 */
public final class Standalone implements AutoCloseable {
  public static final File JAR = new File("target/saltload-spark.jar").getAbsoluteFile();

  private final File folder;
  private final String jvmOptions;
  private final String url;
  private final List<Process> daemons = new ArrayList<>();

  /**
   * Drivers and executors read the site files that lie in the folder, and every JVM gets the
   * options.
   */
  public Standalone(File folder, String jvmOptions) throws Exception {
    this.folder = folder;
    this.jvmOptions = jvmOptions;
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    url = "spark://127.0.0.1:" + port;
    Sample.write(
        folder,
        "log4j2.properties",
        "rootLogger.level=warn\n"
            + "rootLogger.appenderRef.err.ref=err\n"
            + "appender.err.type=Console\n"
            + "appender.err.name=err\n"
            + "appender.err.target=SYSTEM_ERR\n");
    start("org.apache.spark.deploy.master.Master --host 127.0.0.1 --port % --webui-port 0", port);
    Clusters.await("the master listens", () -> !daemons.get(0).isAlive() || listens(port));
    // Spark speculates only on another host, so loopback goes by two names.
    for (String host : List.of("127.0.0.1", "localhost")) {
      start(
          "org.apache.spark.deploy.worker.Worker --host % --cores 2 --memory 2g --work-dir %"
              + " --webui-port 0 %",
          host, new File(folder, "worker-" + host), url);
    }
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  public static File home() {
    return new File(requireNonNull(System.getenv("SPARK_HOME"), "Run .ci/spark"));
  }

  private void start(String line, Object... values) throws IOException {
    List<String> words = Run.words(line, values);
    daemons.add(
        command("spark-class", words)
            .redirectErrorStream(true)
            .redirectOutput(new File(folder, "daemon-" + daemons.size() + ".log"))
            .start());
  }

  private ProcessBuilder command(String program, List<String> words) {
    words.add(0, new File(home(), "bin/" + program).toString());
    ProcessBuilder command = new ProcessBuilder(words).directory(folder);
    command
        .environment()
        .putAll(
            Map.of(
                "SPARK_CONF_DIR",
                folder.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                folder.toString(),
                "JAVA_TOOL_OPTIONS",
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + jvmOptions,
                "PYTHONDONTWRITEBYTECODE",
                "1",
                "SPARK_MASTER_OPTS",
                "-Dspark.deploy.spreadOut=false -Dspark.deploy.defaultCores=2"));
    return command;
  }

  /**
   * Returns spark-submit for a program, with the one jar. No MapReduce job could start under these
   * settings.
   */
  public ProcessBuilder submit(List<String> options, File program, Object... args) {
    List<String> words =
        Run.words(
            "--master % --jars % -c spark.ui.enabled=false -c spark.driver.host=127.0.0.1 -c"
                + " spark.sql.shuffle.partitions=3 -c spark.hadoop.mapreduce.framework.name=none",
            url, JAR);
    words.addAll(options);
    words.add(program.getAbsolutePath());
    Arrays.stream(args).map(Object::toString).forEach(words::add);
    return command("spark-submit", words);
  }

  /** Returns one of the tests' own programs. */
  public static File program(String name) {
    return new File("src/it/python", name + ".py");
  }

  public static void kill(Process process) {
    List<ProcessHandle> children = process.descendants().collect(toList());
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    daemons.forEach(Standalone::kill);
  }
}
