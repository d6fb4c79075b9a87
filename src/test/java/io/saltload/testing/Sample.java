package io.saltload.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.key.KeyLayout;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;

/** A made-up delivery, and the table that it should give. */
public final class Sample {
  public static final long START = 1_704_067_200_000L;
  public static final String OPTIONS = "--time t --id id --json";
  private static final KeyLayout KEYS = new KeyLayout(100, List.of("id"));

  private final StringBuilder csv = new StringBuilder("t,id,v\n");
  public final Map<String, Map<String, String>> rows = new TreeMap<>();

  /** Readings a minute apart, from minute {@code from} to before minute {@code to}. */
  public static Sample minutes(int from, int to, String value) {
    Sample sample = new Sample();
    for (int minute = from; minute < to; minute++) {
      sample.add(START + minute * 60_000L, "s" + minute % 7, value + minute);
    }
    return sample;
  }

  public void add(long millis, String id, String value) {
    String time = Instant.ofEpochMilli(millis).toString();
    csv.append(time).append(',').append(id).append(',').append(value).append('\n');
    rows.put(
        new String(KEYS.key(millis, List.of(id)), UTF_8),
        Map.of("d:t", time, "d:id", id, "d:v", value));
  }

  public String csv() {
    return csv.toString();
  }

  public URI writeTo(File folder, String name) throws IOException {
    return write(folder, name, csv());
  }

  public static URI write(File folder, String name, String text) throws IOException {
    return write(folder, name, text.getBytes(UTF_8));
  }

  public static URI write(File folder, String name, byte[] bytes) throws IOException {
    File file = new File(folder, name);
    FileUtils.writeByteArrayToFile(file, bytes);
    return file.toURI();
  }

  /** Adds a cell to a table that has the shape of {@link #rows}. */
  public static void addCell(Map<String, Map<String, String>> rows, Cell cell) {
    rows.computeIfAbsent(Bytes.toString(CellUtil.cloneRow(cell)), key -> new TreeMap<>())
        .put(
            Bytes.toString(CellUtil.cloneFamily(cell))
                + ":"
                + Bytes.toString(CellUtil.cloneQualifier(cell)),
            Bytes.toString(CellUtil.cloneValue(cell)));
  }

  /** Returns the table after these deliveries, in order. */
  public static Map<String, Map<String, String>> merged(Sample... samples) {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    Arrays.stream(samples).forEach(sample -> rows.putAll(sample.rows));
    return rows;
  }
}
