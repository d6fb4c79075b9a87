package io.saltload.internal.mapreduce;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** The keys that one task reads. Public only because Hadoop and Spark create it by its name. */
public final class KeyRangeSplit extends InputSplit implements Writable {
  private KeyRange range;
  private final String[] hosts;

  /** Creates a split that is yet to be read in. */
  public KeyRangeSplit() {
    this(KeyRange.ALL, new String[0]);
  }

  KeyRangeSplit(KeyRange range, String[] hosts) {
    this.range = range;
    this.hosts = hosts;
  }

  KeyRange range() {
    return range;
  }

  /** The size is not known. It is not 0, as Spark passes over empty splits. */
  @Override
  public long getLength() {
    return 1;
  }

  @Override
  public String[] getLocations() {
    return hosts.clone();
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Bytes.writeByteArray(out, range.start());
    Bytes.writeByteArray(out, range.end());
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    range = new KeyRange(Bytes.readByteArray(in), Bytes.readByteArray(in));
  }

  @Override
  public String toString() {
    return "[" + ByteText.print(range.start()) + ", " + ByteText.print(range.end()) + ")";
  }
}
