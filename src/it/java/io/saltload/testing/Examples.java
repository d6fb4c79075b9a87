package io.saltload.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.regex.Pattern;

/**
 * Compiles a user's program apart from the project, so that the manual's examples are the tested
 * ones.
 */
public final class Examples {
  /** The library's jar, as users get it. */
  public static final String LIBRARY = new File("target/saltload-0.2.0.jar").getAbsolutePath();

  private Examples() {}

  /** Returns a jar of the example in the manual that declares this class. */
  public static File fromManual(String name, String classPath, File folder) throws IOException {
    String source =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(
                Files.readString(Paths.get("docs/jobs.md"))
                    + Files.readString(Paths.get("docs/reading.md")))
            .results()
            .map(block -> block.group(1))
            .filter(code -> code.contains("public class " + name))
            .findFirst()
            .orElseThrow();
    return compile(new File(Sample.write(folder, name + ".java", source)), classPath, folder);
  }

  public static File compile(File source, String classPath, File folder) {
    String classes = new File(folder, source.getName() + ".classes").toString();
    File jar = new File(folder, source.getName() + ".jar");
    run("javac", "-proc:none", "-cp", LIBRARY + ":" + classPath, "-d", classes, source.toString());
    run("jar", "--create", "--file", jar.toString(), "-C", classes, ".");
    return jar;
  }

  private static void run(String tool, String... args) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    assertThat(java.util.spi.ToolProvider.findFirst(tool).orElseThrow().run(out, out, args))
        .as("%s", said)
        .isZero();
  }
}
