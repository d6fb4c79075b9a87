package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cli.report.Metrics;
import io.saltload.job.Progress;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Where --metrics goes: a local file, replaced in one step so that no scraper sees half of it. */
final class MetricsFile {
  private final File file;
  private final String command;
  private final String table;

  private MetricsFile(String given, String command, String table) {
    file = new File(given.replaceFirst("^file:", "")).getAbsoluteFile();
    this.command = command;
    this.table = table;
  }

  /** Goes by the bare words, for a command line that may not parse. */
  static Optional<MetricsFile> among(List<String> words) {
    Optional<Command> command =
        words.stream()
            .flatMap(word -> Command.named(word).stream())
            .findFirst()
            .filter(found -> found.takes(Flag.METRICS));
    String table = valueOf(Flag.TABLE, words).orElse("");
    return command.flatMap(
        found ->
            valueOf(Flag.METRICS, words).map(file -> new MetricsFile(file, found.word(), table)));
  }

  private static Optional<String> valueOf(Flag flag, List<String> words) {
    return words.stream()
        .flatMap(
            word -> word.startsWith(flag + "=") ? Stream.of(word.split("=", 2)) : Stream.of(word))
        .dropWhile(word -> !word.equals(flag.toString()))
        .skip(1)
        .findFirst()
        .filter(MetricsFile::isLocalName);
  }

  private static boolean isLocalName(String given) {
    return !given.startsWith("--") && (given.startsWith("file:") || !given.contains("://"));
  }

  static Optional<MetricsFile> of(Arguments args) {
    String given = args.text(Flag.METRICS);
    if (given == null) {
      return Optional.empty();
    }
    if (!isLocalName(given)) {
      throw badOptions(
          "Cannot write --metrics %s; choose a local file, as Prometheus's collector reads", given);
    }
    MetricsFile metrics =
        new MetricsFile(
            given, args.command.word(), args.all(Flag.TABLE).stream().findFirst().orElse(""));
    ReportFile.requireWritable(Flag.METRICS, metrics.file);
    return Optional.of(metrics);
  }

  /** A failure here is only a warning, since the exit code speaks of the table. */
  void write(Reply reply, Progress progress) {
    int exitCode = reply.failure == null ? 0 : reply.failure.kind().exitCode();
    String text = Metrics.of(command, table, reply.json, exitCode, Instant.now());
    try {
      replaceWith(text);
    } catch (IOException noSecondFile) {
      overwriteWith(text, progress);
    }
  }

  private void replaceWith(String text) throws IOException {
    File part = new File(file + "." + UUID.randomUUID() + ".tmp");
    try {
      FileUtils.write(part, text, UTF_8);
      Files.move(part.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      FileUtils.deleteQuietly(part);
    }
  }

  /** On a full disk the old file's space may do. Its figures must not pass for this run's. */
  private void overwriteWith(String text, Progress progress) {
    try {
      FileUtils.write(file, text, UTF_8);
    } catch (IOException e) {
      boolean removed = file.isFile() && file.delete();
      String outcome = removed ? "; the file has been removed" : "";
      progress.warn("Cannot write the metrics " + file + ": " + e.getMessage() + outcome);
    }
  }
}
