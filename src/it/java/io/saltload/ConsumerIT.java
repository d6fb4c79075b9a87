package io.saltload;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Uses the product from outside the checkout. Needs the artifact installed, and the work committed.
 */
@Tag("consumer")
@Tag("own-jvm")
class ConsumerIT {
  @TempDir File folder;

  private static String block(String readme, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(readme)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  @Test
  void aFreshCloneLoadsAndAnotherProjectRunsTheReadmesExample() throws Exception {
    File clone = new File(folder, "clone");
    File home = new File(folder, "home");
    Run.of(
            new ProcessBuilder(
                "git", "clone", "file://" + new File("").getAbsolutePath(), clone.toString()))
        .ok();
    assertThat(Run.of(Clusters.runScript(clone, home, List.of())).ok().out)
        .contains("Loaded and verified");
    String readme = Files.readString(new File(clone, "README.md").toPath());
    File project = new File(folder, "project");
    Sample.write(
        project,
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>app</artifactId><version>1</version>"
            + "<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties><dependencies>"
            + block(readme, "xml")
            + "</dependencies></project>");
    Sample.write(
        project,
        "src/main/java/App.java",
        "import io.saltload.table.*; import java.time.*; import org.apache.hadoop.hbase.*; import"
            + " org.apache.hadoop.hbase.client.*;public class App { public static void"
            + " main(String[] args) throws Exception {\n"
            + block(readme, "java")
            + "}}");
    Run.of(
            new ProcessBuilder(
                    "mvn",
                    "-B",
                    "-q",
                    "compile",
                    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                    "-Dmdep.outputFile=classpath")
                .directory(project))
        .ok();
    String classPath = Files.readString(new File(project, "classpath").toPath());
    assertThat(classPath)
        .contains("hbase-client")
        .doesNotContain("hbase-server", "hbase-mapreduce", "hadoop-mapreduce", "fastcsv");
    Run.of(Clusters.runScript(clone, home, List.of("local", "start"))).ok();
    try {
      List<String> command =
          Clusters.java(home + "/conf:" + project + "/target/classes:" + classPath);
      command.add("App");
      assertThat(Run.of(new ProcessBuilder(command)).ok().out.lines())
          .hasSize(1 + 323)
          .startsWith("21.5");
    } finally {
      Run.of(Clusters.runScript(clone, home, List.of("local", "stop"))).ok();
    }
  }
}
