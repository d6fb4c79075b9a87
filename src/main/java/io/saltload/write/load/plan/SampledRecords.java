package io.saltload.write.load.plan;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.record.Names;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The first records of a load, as far as they make its keys. */
public final class SampledRecords {
  private static final int RECORDS = 200;

  /**
   * A key, and the place and the values that it is made from. The names of these fields are those
   * of the result.
   */
  public static final class Shown {
    public final String key;
    public final String at;
    public final Map<String, String> values = new LinkedHashMap<>();

    private Shown(String key, String at) {
      this.key = key;
      this.at = at;
    }
  }

  final List<Shown> shown = new ArrayList<>();
  final List<byte[]> keys = new ArrayList<>();

  /** Those of the id's or the template's columns. */
  final List<byte[]> values = new ArrayList<>();

  long earliestMillis = Long.MAX_VALUE;

  SampledRecords(InputSample sample, RowRules rules, TimeWindow window) throws IOException {
    RowEncoder encoder = new RowEncoder(rules);
    sample.firstRecords(
        RECORDS,
        (fields, place) ->
            encoder
                .keyIn(window, fields)
                .ifPresent(
                    key -> {
                      Shown record = new Shown(ByteText.print(key), place);
                      rules
                          .keyColumns()
                          .forEach(
                              name ->
                                  record.values.put(
                                      name,
                                      ByteText.print(
                                          fields.copy(Names.find(fields.names(), name)))));
                      rules
                          .keys
                          .idColumns()
                          .forEach(
                              name -> values.add(fields.copy(Names.find(fields.names(), name))));
                      earliestMillis = Math.min(earliestMillis, encoder.times().lastMillis());
                      shown.add(record);
                      keys.add(key);
                    }));
  }
}
