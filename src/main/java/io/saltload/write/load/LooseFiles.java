package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Builds HFiles and leaves them in a folder for another tool to commit. The ledger never learns of
 * them.
 */
final class LooseFiles {
  private LooseFiles() {}

  /** Returns the folder, which must not exist yet. */
  static Path folder(Configuration conf, String named) throws IOException {
    Path folder = InputFiles.path("importtsv.bulk.output", named);
    FileSystem fs = folder.getFileSystem(conf);
    if (fs.exists(folder)) {
      throw badOptions(
          "The output folder %s exists; remove it, or name another",
          SourceFile.shown(fs.makeQualified(folder)));
    }
    return fs.makeQualified(folder);
  }

  /** Builds beside the folder, so that it appears whole or not at all. */
  static void build(LoadPlan plan, TableWork table, Path folder, LoadFigures figures)
      throws IOException {
    FileSystem fs = folder.getFileSystem(table.cluster.conf());
    Path attempt = WorkDir.attemptBeside(folder);
    WriteRecord load = new WriteRecord();
    load.timestamp = table.ledger.timestampOfRehearsal();
    try {
      CheckedBuild build =
          table.steps.call(
              "build",
              () -> new CheckedBuild(plan, table, load, table.store.regions().plan(), attempt));
      figures.note(build);
      build.requireAcceptable();
      Path built = build.built.digest.hfiles();
      for (FileStatus other : fs.listStatus(built)) {
        if (!other.isDirectory()
            || !table.descriptor.hasColumnFamily(other.getPath().getName().getBytes(UTF_8))) {
          fs.delete(other.getPath(), true);
        }
      }
      fs.create(new Path(built, "_SUCCESS")).close();
      if (fs.exists(folder) || !fs.rename(built, folder)) {
        throw new IOException("Cannot move " + built + " to " + folder);
      }
      figures.hfiles = SourceFile.shown(folder);
    } finally {
      fs.delete(attempt, true);
    }
  }
}
