package io.saltload.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.cli.Cli;
import io.saltload.cli.LocalBuild;
import io.saltload.cli.Platform;
import io.saltload.cli.report.ConsoleProgress;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What one command printed, and its exit code. */
public final class Run {
  public final int exit;
  public final String out;
  public final String err;

  public Run(int exit, String out, String err) {
    this.exit = exit;
    this.out = out;
    this.err = err;
  }

  /** Runs a command line in this JVM. */
  public static Run inProcess(Configuration conf, @Nullable Progress progress, List<String> words) {
    return inProcess(conf, Platform.CLUSTER, progress, words);
  }

  /** Runs a command line that must end before it connects to anything. */
  public static Run offline(List<String> words) {
    Platform none =
        new Platform() {
          @Override
          public void start(Configuration conf) {
            throw new AssertionError("The command would have connected: " + words);
          }
        };
    return inProcess(LocalBuild.conf(), none, null, words);
  }

  public static Run inProcess(
      Configuration conf, Platform platform, @Nullable Progress progress, List<String> words) {
    StringWriter out = new StringWriter();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream errStream = new PrintStream(err, true, UTF_8);
    Optional<SaltloadException> failure =
        new Cli(
                conf,
                platform,
                out,
                errStream,
                progress != null ? progress : new ConsoleProgress(errStream, false))
            .run(words);
    return new Run(
        failure.map(cause -> cause.kind().exitCode()).orElse(0),
        out.toString(),
        err.toString(UTF_8));
  }

  /** Runs a process to its end. */
  public static Run of(ProcessBuilder command) throws Exception {
    File out = File.createTempFile("saltload", ".out");
    File err = File.createTempFile("saltload", ".err");
    Process process = command.redirectOutput(out).redirectError(err).start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("ends: %s", command.command()).isTrue();
      return new Run(
          process.exitValue(), Files.readString(out.toPath()), Files.readString(err.toPath()));
    } finally {
      process.destroyForcibly();
      Files.delete(out.toPath());
      Files.delete(err.toPath());
    }
  }

  /** Splits at spaces, and puts the values in place of each {@code %}. */
  public static List<String> words(String line, Object... values) {
    Iterator<Object> next = Arrays.asList(values).iterator();
    return Arrays.stream(line.strip().split(" +"))
        .map(word -> word.equals("%") ? next.next().toString() : word)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public Run exits(int expected) {
    assertThat(exit).as("exit code, after:%n%s%n%s", err, out).isEqualTo(expected);
    return this;
  }

  public Run ok() {
    return exits(0);
  }

  public List<JsonObject> lines() {
    return out.lines()
        .filter(line -> line.startsWith("{"))
        .map(line -> Json.read(line, JsonObject.class))
        .collect(toList());
  }

  public JsonObject json() {
    return Json.read(out.lines().reduce("", (earlier, later) -> later), JsonObject.class);
  }

  public String text(String field) {
    JsonElement value = json().get(field);
    return value.isJsonArray() && value.getAsJsonArray().size() != 1
        ? value.toString()
        : value.getAsString();
  }

  public long number(String field) {
    return json().get(field).getAsLong();
  }

  /** Returns one field of every object in a list. */
  public List<String> each(String list, String field) {
    return json().getAsJsonArray(list).asList().stream()
        .map(item -> item.getAsJsonObject().get(field).getAsString())
        .collect(toList());
  }
}
