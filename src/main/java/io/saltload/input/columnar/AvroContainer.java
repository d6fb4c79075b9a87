package io.saltload.input.columnar;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Shape;
import io.saltload.input.source.InputSlice;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** An Avro file. A slice takes the blocks whose marker starts inside it. */
final class AvroContainer implements Container {
  private final DataFileReader<GenericRecord> file;
  private final Schema schema;
  private final AvroValues converter;
  private final long length;
  private List<Integer> columns = List.of();
  private long end;

  AvroContainer(Configuration conf, SourceFile source) throws IOException {
    AvroZstd.register();
    length = source.length;
    FSDataInputStream in = source.path().getFileSystem(conf).open(source.path());
    try {
      file = new DataFileReader<>(new Input(in, length), new GenericDatumReader<>());
      schema = file.getSchema();
      if (schema.getType() != Schema.Type.RECORD) {
        throw new IOException("its records are single values, not named columns");
      }
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
    converter = new AvroValues(new OldCalendar(file::getMetaString));
  }

  @Override
  public List<Shape> shapes() {
    return AvroValues.membersOf(schema, Set.of());
  }

  @Override
  public OptionalLong records() {
    return OptionalLong.empty();
  }

  @Override
  public void start(InputSlice slice, List<Integer> wanted) throws IOException {
    columns = wanted;
    end = Math.min(slice.end, length);
    if (slice.start > 0) {
      file.sync(slice.start);
    }
  }

  @Override
  public @Nullable Object @Nullable [] next() throws IOException {
    if (file.pastSync(end)) {
      return null;
    }
    GenericRecord record;
    try {
      // Avro's reader takes a file that ends inside a block for one that is whole.
      if (!file.hasNext()) {
        throw new IOException("it ends inside a block");
      }
      record = file.next();
    } catch (OutOfMemoryError e) {
      throw new IOException("a block claims to be larger than the memory");
    }
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      int column = columns.get(i);
      values[i] = converter.of(schema.getFields().get(column).schema(), record.get(column), 0);
    }
    return values;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static final class Input implements SeekableInput {
    private final FSDataInputStream in;
    private final long length;

    Input(FSDataInputStream in, long length) {
      this.in = in;
      this.length = length;
    }

    @Override
    public void seek(long offset) throws IOException {
      in.seek(offset);
    }

    @Override
    public long tell() throws IOException {
      return in.getPos();
    }

    @Override
    public long length() {
      return length;
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      return in.read(bytes, offset, count);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
