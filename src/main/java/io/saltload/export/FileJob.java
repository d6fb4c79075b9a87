package io.saltload.export;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Job;
import io.saltload.job.Sink;
import io.saltload.job.Task;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes each part's rows to a file, if there are any, and counts them. */
final class FileJob implements Job<KeyRange, Long> {

  private final ExportSpec spec;

  FileJob(ExportSpec spec) {

    this.spec = spec;
  }

  @Override
  public Class<KeyRange> specType() {
    return KeyRange.class;
  }

  @Override
  public Class<Long> reportType() {
    return Long.class;
  }

  @Override
  public Long run(KeyRange part, Task task) throws IOException {
    try (PartFile file = new PartFile(task)) {
      spec.query.read(part, task, file);
      return file.rows;
    }
  }

  /** Creates its file at the first row. */
  private final class PartFile implements Sink<DecodedRow>, Closeable {
    private final Task task;
    private @Nullable RowFile file;
    private long rows;

    PartFile(Task task) {
      this.task = task;
    }

    @Override
    public void accept(DecodedRow row) throws IOException {
      if (file == null) {
        file = spec.create(task.folder().getFileSystem(task.conf()), task.folder(), task.index());
      }
      file.add(row);
      rows++;
    }

    @Override
    public void close() throws IOException {
      if (file != null) {
        file.close();
      }
    }
  }
}
