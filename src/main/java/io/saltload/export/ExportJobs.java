package io.saltload.export;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Limits;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Assignment;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Job;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/** Runs the jobs of one export. */
final class ExportJobs {
  long rows;
  String shown;
  List<String> loadOptions = List.of();

  private final HBaseCluster cluster;
  private final ExportOptions options;
  private final Steps steps;

  ExportJobs(HBaseCluster cluster, ExportOptions options, Steps steps) {
    this.cluster = cluster;
    this.options = options;
    this.steps = steps;
    shown = options.out;
  }

  Status run() throws IOException {
    Path given = InputFiles.path("--out", options.out);
    FileSystem fs = given.getFileSystem(cluster.conf());
    Path out = fs.makeQualified(given);
    shown = SourceFile.shown(out);
    if (options.out.contains("${")) {
      throw badOptions("--out cannot hold ${, which Hadoop would expand; choose another folder");
    }
    requireAbsent(fs, out);
    TableDescriptor descriptor = cluster.table(options.table.name).require();
    ExportSpec spec = new ExportSpec(options, descriptor);
    loadOptions = spec.loadOptions(descriptor);
    Path scratch = new Path(out.getParent(), "_saltload-export-" + UUID.randomUUID());
    try {
      Path files = new Path(scratch, "files");
      if (options.format == ExportOptions.FileFormat.PARQUET) {
        spec.survey = steps.call("survey", () -> survey(spec, new Path(scratch, "survey")));
      }
      steps.run("export", () -> write(spec, fs, files));
      requireAbsent(fs, out);
      if (!fs.rename(files, out)) {
        throw new IOException("Cannot move the export to " + shown);
      }
      // Schedulers wait for the mark that any MapReduce job leaves. It comes after the move, which
      // an object store makes file by file.
      if (cluster.conf().getBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, true)) {
        fs.create(new Path(out, FileOutputCommitter.SUCCEEDED_FILE_NAME)).close();
      }
    } finally {
      fs.delete(scratch, true);
    }
    return Status.EXPORTED;
  }

  private void requireAbsent(FileSystem fs, Path out) throws IOException {
    if (fs.exists(out)) {
      throw badOptions(
          "%s exists, and export never overwrites; pass an --out that does not exist yet", shown);
    }
  }

  /** A Parquet file needs its columns before its first row, and only the rows know them. */
  private Survey survey(ExportSpec spec, Path output) throws IOException {
    Survey survey = new Survey();
    runJob("survey", spec, new SurveyJob(spec), output).forEach(survey::add);
    if (survey.columns.size() > Limits.COLUMNS) {
      throw badOptions(
          "The rows are over Parquet's limit of 10,000 columns; pick some with --columns, or pass"
              + " --format jsonl");
    }
    return survey;
  }

  private void write(ExportSpec spec, FileSystem fs, Path files) throws IOException {
    runJob("export", spec, new FileJob(spec), files).forEach(written -> rows += written);
    if (rows == 0) {
      // Spark cannot open a folder without a file.
      spec.create(fs, files, 0).close();
    }
  }

  private <R> List<R> runJob(String name, ExportSpec spec, Job<KeyRange, R> job, Path output)
      throws IOException {
    List<Assignment<KeyRange>> parts = spec.query.parts(cluster.connection);
    return parts.isEmpty()
        ? List.of()
        : cluster.runner().run(name + " " + options.table.name, job, parts, output, steps.progress);
  }
}
