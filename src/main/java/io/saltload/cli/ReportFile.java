package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.input.files.InputFiles;
import io.saltload.job.Progress;
import io.saltload.write.Privacy;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Where --report goes: a local file, or a Hadoop file system if the path names one. */
final class ReportFile {
  private final @Nullable Path path;
  private final Configuration conf;

  ReportFile(Arguments args) {
    String given = args.text(Flag.REPORT);
    path = given == null ? null : InputFiles.path("--report", given);
    conf = args.conf;
    if (given != null && requireNonNull(path).toUri().getScheme() == null) {
      requireWritable(Flag.REPORT, new File(given).getAbsoluteFile());
    }
  }

  static void requireWritable(Flag flag, File file) {
    File existing =
        Stream.iterate(file, Objects::nonNull, File::getParentFile)
            .filter(File::exists)
            .findFirst()
            .orElse(file);
    if (existing.isDirectory() == existing.equals(file) || !existing.canWrite()) {
      throw badOptions(
          "Cannot write %s %s; choose a file in a folder that you can write", flag, file);
    }
  }

  /** A failure here is only a warning, since the exit code speaks of the table. */
  void write(Supplier<String> page, Progress progress) {
    if (path == null) {
      return;
    }
    try (OutputStream out =
        path.toUri().getScheme() == null
            ? FileUtils.openOutputStream(new File(path.toString()))
            : path.getFileSystem(conf).create(path)) {
      out.write(page.get().getBytes(UTF_8));
      if (path.toUri().getScheme() != null) {
        path.getFileSystem(conf).setPermission(path, Privacy.usualFor(conf));
      }
    } catch (IOException | FSError e) {
      progress.warn("Cannot write the report " + path + ": " + e.getMessage());
    }
  }
}
