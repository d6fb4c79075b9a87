package io.saltload.job;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** One map task's work: a list of items, each in JSON. */
public final class TaskSplit extends InputSplit implements Writable {
  private List<String> items = new ArrayList<>();
  private String[] hosts = {};
  private long weight;

  public void add(Object item, long itemWeight) {
    items.add(Json.write(item));
    weight += itemWeight;
  }

  public void runNear(String... preferredHosts) {
    hosts = preferredHosts.clone();
  }

  List<String> items() {
    return items;
  }

  @Override
  public long getLength() {
    return weight;
  }

  @Override
  public String[] getLocations() {
    return hosts.clone();
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(items.size());
    for (String item : items) {
      Text.writeString(out, item);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(Text.readString(in));
    }
  }
}
