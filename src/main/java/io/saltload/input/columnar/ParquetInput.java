package io.saltload.input.columnar;

import io.saltload.input.files.SourceFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file as Parquet reads it. Parquet's own adapter needs Hadoop 3.3. */
final class ParquetInput implements InputFile {
  private final Configuration conf;
  private final SourceFile file;

  ParquetInput(Configuration conf, SourceFile file) {
    this.conf = conf;
    this.file = file;
  }

  @Override
  public long getLength() {
    return file.length;
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    FSDataInputStream in = file.path().getFileSystem(conf).open(file.path());
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() throws IOException {
        return in.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        in.seek(position);
      }
    };
  }

  @Override
  public String toString() {
    return file.shownName();
  }
}
