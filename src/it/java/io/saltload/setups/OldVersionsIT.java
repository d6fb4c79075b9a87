package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job jar on a Java and HBases that it is not made for. .ci/platform fetches them. */
@Tag("platform")
@Tag("own-jvm")
class OldVersionsIT {
  @TempDir File site;

  private ProcessBuilder status() throws IOException {
    return Clusters.hadoopJar(site, Clusters.JOB_JAR, Run.words("status --table t --json"));
  }

  @Test
  void java8IsNamed() throws Exception {
    ProcessBuilder status = status();
    status.command().subList(0, 2).clear();
    status.command().add(0, System.getProperty("old.java") + "/bin/java");

    assertThat(Run.of(status).exits(2).text("error"))
        .contains("Java 11 or later", "this is Java 1.8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.3.7", "3.0.0-beta-1"})
  void anotherHBaseIsNamed(String version) throws Exception {
    ProcessBuilder status = status();
    int classPath = status.command().indexOf("-cp") + 1;
    status
        .command()
        .set(
            classPath,
            new File("target/hbase-" + version).getAbsolutePath()
                + "/*:"
                + status.command().get(classPath));
    assertThat(Run.of(status).exits(2).text("error"))
        .contains("HBase 2.4 to 2.6", "has HBase " + version);
  }
}
