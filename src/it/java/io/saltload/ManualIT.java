package io.saltload;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.Printable;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the manual shows, in its order and through a shell, as a reader would paste it. */
@Tag("slow")
@Tag("own-jvm")
class ManualIT {
  @TempDir File folder;

  private Run shell(String script) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder("bash", "-eo", "pipefail", "-c", script).directory(folder);
    command.environment().put("SALTLOAD_HOME", folder + "/.saltload");
    command.environment().put("SALTLOAD_OPTS", "-XX:TieredStopAtLevel=1");
    command.environment().remove("HBASE_CONF_DIR");
    return Run.of(command);
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(toList());
  }

  @Test
  void everyExampleOfRunShWorks() throws Exception {
    String readme = Files.readString(Paths.get("README.md"));
    StringBuilder manual = new StringBuilder(readme);
    List<String> pages =
        found("\\((docs/[\\w-]+\\.md)\\)", readme.substring(readme.indexOf("## Manual")));
    assertThat(pages).hasSameSizeAs(new File("docs").list((parent, name) -> name.endsWith(".md")));
    for (String page : pages) {
      manual.append(Files.readString(Paths.get(page)));
    }
    List<String> examples = found("(?s)```sh\n(.*?)```", manual.toString());
    examples =
        examples.stream()
            .filter(block -> block.contains("./run.sh") && !block.contains("./run.sh bench"))
            .collect(toList());
    assertThat(examples).hasSizeGreaterThan(12);

    File checkout = new File("").getAbsoluteFile();
    Sample.write(
        folder, "run.sh", "exec " + Printable.forShell(checkout + "/run.sh") + " \"$@\"\n");
    shell("chmod +x run.sh; mkdir target; cp -r " + Printable.forShell(checkout + "/jobs") + " .")
        .ok();
    try {
      for (String example : examples) {
        assertThat(shell(example)).as(example).satisfies(Run::ok);
        if (example.contains("local stop")) {
          shell("./run.sh local start").ok();
        }
      }
      assertThat(shell("./run.sh count --table live --json").ok().number("rows")).isEqualTo(199);
      assertThat(shell("./run.sh count --table history --id-value s3 --json").ok().number("rows"))
          .isEqualTo(24);
    } finally {
      shell("./run.sh local stop");
    }
  }
}
