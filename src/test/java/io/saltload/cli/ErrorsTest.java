package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.saltload.testing.At;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever ends a command, it leaves a result and metrics that say so. */
class ErrorsTest {
  private static final String SUCCESS = "saltload_success{command=\"verify\",table=\"t\"} ";

  @TempDir File folder;

  private static Run verify(File metrics, At.Action onStart) {
    Platform failing =
        new Platform() {
          @Override
          public void start(Configuration conf) {
            new At("before start", onStart).started("start");
            throw new AssertionError("The command would have connected");
          }
        };
    return Run.inProcess(
        LocalBuild.conf(),
        failing,
        null,
        Run.words("verify --table t --json --metrics %", metrics));
  }

  private static At.Action throwing(Error error) {
    return () -> {
      throw error;
    };
  }

  private File lastRunsMetrics(String name) throws IOException {
    return new File(Sample.write(folder, name, SUCCESS + "1\n"));
  }

  @Test
  void aFullDiskIsNamed() throws IOException {
    assumeTrue(new File("/dev/full").exists(), "a device that is always full");
    File metrics = lastRunsMetrics("verify.prom");
    Run run =
        verify(
            metrics,
            () -> {
              try (RawLocalFileSystem disk = new RawLocalFileSystem()) {
                disk.initialize(disk.getUri(), new Configuration());
                try (OutputStream out = disk.append(new Path("/dev/full"))) {
                  out.write(1);
                }
              }
            });
    assertThat(run.exits(1).text("error")).contains("No space left on device", "--work-dir");
    assertThat(run.err).doesNotContain("FSError", "\tat ");
    assertThat(metrics).content(UTF_8).contains(SUCCESS + "0\n");
  }

  @Test
  void anyErrorGivesAResultAndMetrics() throws IOException {
    for (Error error :
        List.of(
            new StackOverflowError(),
            new InternalError("a fault in a mapped file"),
            new OutOfMemoryError("Java heap space"),
            new NoSuchMethodError("gone"))) {
      File metrics = lastRunsMetrics("verify.prom");
      assertThat(verify(metrics, throwing(error)).exits(1).text("status")).isEqualTo("failed");
      assertThat(metrics).content(UTF_8).contains(SUCCESS + "0\n");
    }
  }

  @Test
  void aKillAndAFailedAssertionPassThrough() throws IOException {
    File metrics = lastRunsMetrics("verify.prom");
    for (Error error : List.of(new At.Death(), new AssertionError("from a test"))) {
      assertThatThrownBy(() -> verify(metrics, throwing(error))).isSameAs(error);
    }
  }

  @Test
  void aLibrarysStackTraceIsNotShown() {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    PrintStream err = Logging.withoutTraces(new PrintStream(shown, true, UTF_8));
    new IOException("stray", new IOException("cause")).printStackTrace(err);
    err.println("a note");
    assertThat(shown.toString(UTF_8)).isEqualTo("a note\n");
  }

  @Test
  void metricsAreWrittenInPlaceIfNoSecondFileCanBeMade() throws IOException {
    File metrics = lastRunsMetrics("n".repeat(250));
    verify(metrics, throwing(new InternalError())).exits(1);
    assertThat(metrics).content(UTF_8).contains(SUCCESS + "0\n");
  }

  @Test
  void oldMetricsGoIfNothingCanBeWritten() throws Exception {
    File metrics = lastRunsMetrics("verify.prom");
    String java = System.getProperty("java.home") + "/bin/java";
    List<String> command =
        Run.words(
            "sh -c % sh % -XX:-UsePerfData -cp % % verify --tble t --metrics %",
            "ulimit -f 0; exec \"$@\" >/dev/null 2>&1",
            java,
            System.getProperty("java.class.path"),
            "io.saltload.cli.Main",
            metrics);
    Run.of(new ProcessBuilder(command)).exits(2);
    assertThat(folder).isEmptyDirectory();
  }
}
