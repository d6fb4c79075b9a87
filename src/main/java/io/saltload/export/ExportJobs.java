package io.saltload.export;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.InputFiles;
import io.saltload.input.Limits;
import io.saltload.input.SourceFile;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.mapreduce.JobQuery;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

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
    FileSystem fs = given.getFileSystem(cluster.conf);
    Path out = fs.makeQualified(given);
    shown = SourceFile.shown(out);
    if (options.out.contains("${")) {
      throw badOptions("--out cannot hold ${, which Hadoop would expand; choose another folder");
    }
    requireAbsent(fs, out);
    TableDescriptor descriptor = TableAdmin.require(cluster.connection, options.table.name);
    ExportSpec spec =
        new ExportSpec(
            descriptor,
            TableLayout.of(descriptor, options.table.buckets, List.of()),
            options.allColumns);
    loadOptions = spec.loadOptions(descriptor);
    Path scratch = new Path(out.getParent(), "_saltload-export-" + UUID.randomUUID());
    try {
      Path files = new Path(scratch, "files");
      ExportSpec whole =
          options.format == ExportOptions.FileFormat.JSONL
              ? spec
              : spec.with(steps.call("survey", () -> survey(spec, new Path(scratch, "survey"))));
      steps.run("export", () -> write(whole, fs, files));
      requireAbsent(fs, out);
      if (!fs.rename(files, out)) {
        throw new IOException("Cannot move the export to " + shown);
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
    runJob("survey", ExportMapper.Surveying.class, spec, output, Survey.class, survey::add);
    if (survey.columns.size() > Limits.COLUMNS) {
      throw badOptions(
          "The rows are over Parquet's limit of 10,000 columns; pick some with --columns, or pass"
              + " --format jsonl");
    }
    return survey;
  }

  private void write(ExportSpec spec, FileSystem fs, Path files) throws IOException {
    runJob(
        "export", ExportMapper.Writing.class, spec, files, Long.class, written -> rows += written);
    fs.delete(new Path(files, TaskFiles.FOLDER), true);
    if (rows == 0) {
      // Spark cannot open a folder without a file.
      spec.create(fs, files, 0).close();
    }
  }

  private <R> void runJob(
      String name,
      Class<? extends ExportMapper> mapper,
      ExportSpec spec,
      Path output,
      Class<R> report,
      Consumer<R> reader)
      throws IOException {
    Job job = Jobs.create(cluster.conf, name + " " + options.table.name, output);
    Json.store(job.getConfiguration(), spec);
    JobQuery.store(job.getConfiguration(), options.table.name.getNameAsString(), options.query);
    if (options.table.buckets != null) {
      JobQuery.storeBuckets(job.getConfiguration(), options.table.buckets);
    }
    job.setInputFormatClass(RowInputFormat.class);
    job.setMapperClass(mapper);
    job.setNumReduceTasks(0);
    job.setMapSpeculativeExecution(false);
    LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
    Jobs.run(job, List.of(), steps.progress, () -> false);
    // A query that no region can match has no task.
    if (output.getFileSystem(cluster.conf).exists(new Path(output, TaskFiles.FOLDER))) {
      new TaskFiles(cluster.conf, output).readAll(ExportMapper.REPORT_PREFIX, report, reader);
    }
  }
}
