package io.saltload.export;

import io.saltload.internal.client.DecodedRow;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Takes the rows of one split, and leaves a report. */
abstract class ExportMapper extends Mapper<Text, DecodedRow, NullWritable, NullWritable> {
  static final String REPORT_PREFIX = "export-";

  /** Returns the report. */
  abstract Object process(ExportSpec spec, Context context)
      throws IOException, InterruptedException;

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      TaskFiles.of(context)
          .write(
              REPORT_PREFIX + partOf(context),
              process(Json.stored(context.getConfiguration(), ExportSpec.class), context));
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    }
  }

  static int partOf(TaskAttemptContext task) {
    return task.getTaskAttemptID().getTaskID().getId();
  }

  /** Finds what the rows need of a schema. */
  static final class Surveying extends ExportMapper {
    @Override
    Object process(ExportSpec spec, Context context) throws IOException, InterruptedException {
      ExportRecords records = new ExportRecords(spec);
      Survey survey = new Survey();
      while (context.nextKeyValue()) {
        Jobs.heartbeat(context);
        records
            .of(context.getCurrentValue())
            .forEach(
                (name, value) -> {
                  Survey.Needs needs = survey.of(name);
                  if (value != null) {
                    needs.note(value, records.typed(name, value));
                  }
                });
      }

      return survey;
    }
  }

  /** Writes the rows to a file, if there are any, and counts them. */
  static final class Writing extends ExportMapper {
    @Override
    Object process(ExportSpec spec, Context context) throws IOException, InterruptedException {
      long rows = 0;
      if (context.nextKeyValue()) {
        Path folder = FileOutputFormat.getWorkOutputPath(context);
        try (RowFile file =
            spec.create(
                folder.getFileSystem(context.getConfiguration()), folder, partOf(context))) {
          do {
            Jobs.heartbeat(context);
            file.add(context.getCurrentValue());
            rows++;
          } while (context.nextKeyValue());
        }
      }
      return rows;
    }
  }
}
