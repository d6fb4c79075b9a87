package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import io.saltload.cli.report.Metrics;
import io.saltload.job.Json;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  @TempDir File folder;

  @Test
  void aCommandLineThatDoesNotParseStillLeavesItsMetrics() {
    File file = new File(folder, "new/load.prom");
    Run.offline(Run.words("load --table % --tme t %", "a\"b", "--metrics=" + file)).exits(2);
    assertThat(file)
        .content(UTF_8)
        .contains("saltload_success{command=\"load\",table=\"a\\\"b\"} 0\n");
  }

  @Test
  void promtoolFindsNoFault() throws Exception {
    assumeTrue(
        Run.of(new ProcessBuilder("sh", "-c", "command -v promtool")).exit == 0,
        "promtool is installed");
    JsonObject result =
        Json.read(
            "{'read':3,'loaded':2,'removed':1,'files':1,'warnings':['w'],'seconds':{'plan':0.5,'build':2.0}}",
            JsonObject.class);
    File file =
        new File(
            Sample.write(
                folder, "load.prom", Metrics.of("load", "ns:t\\\"\n", result, 0, Instant.EPOCH)));
    assertThat(file)
        .content(UTF_8)
        .contains("saltload_step_duration_seconds", "saltload_rows", "saltload_files");
    Run.of(new ProcessBuilder("promtool", "check", "metrics").redirectInput(file)).ok();
  }
}
