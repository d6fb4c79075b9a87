package io.saltload.local;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.cli.Program;
import io.saltload.job.Failures;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What run.sh starts when no cluster is configured. */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] args) {
    Home home = Home.ofRunScript();
    if (args.length == 0 || !args[0].equals("local")) {
      Program.run(args, new EmbeddedPlatform(home));
      return;
    }
    runAndExit(
        () -> {
          switch (args.length == 2 ? args[1] : "") {
            case "start":
              LocalServer.start(home);
              break;
            case "serve":
              LocalServer.serve(home);
              break;
            case "stop":
              LocalServer.stop(home);
              break;
            default:
              throw badOptions("Usage: ./run.sh local start|stop");
          }
        });
  }

  /** Work that only run.sh offers. */
  public interface Work {
    void run() throws IOException;
  }

  public static void runAndExit(Work work) {
    Optional<SaltloadException> failure = Optional.empty();
    try {
      work.run();
    } catch (Throwable e) {
      failure = Optional.of(Failures.explain(e));
      System.err.println("Error: " + failure.get().getMessage());
    }
    Program.exit(failure);
  }

  /** Returns the command for another JVM like this one; {@code options} override its own. */
  public static List<String> javaCommand(List<String> options, Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(new File(System.getProperty("java.home"), "bin/java").toString());
    command.addAll(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return command;
  }
}
