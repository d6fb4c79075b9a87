package io.saltload.build;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.WideSample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keys from all through a load's input. */
public final class KeySample {
  private static final int PLACES_PER_CUT = 20;

  private KeySample() {}

  /**
   * Returns keys, in order, at which a template's rows can be cut into even parts: its salts, if
   * those are enough.
   */
  public static List<byte[]> toCutInto(int parts, InputHeads heads, RowRules rules)
      throws IOException {
    List<byte[]> salts = rules.keys.template().orElseThrow().salts();
    return salts.size() >= parts ? salts : at(PLACES_PER_CUT * parts, heads, rules);
  }

  /** Returns the keys of the records at about this many places, in order. */
  public static List<byte[]> at(int places, InputHeads heads, RowRules rules) throws IOException {
    RowEncoder encoder = new RowEncoder(rules);
    List<byte[]> keys = new ArrayList<>();
    WideSample.throughout(
        heads,
        places,
        rules.keyColumns(),
        fields -> encoder.keyIn(rules.options.window, fields).ifPresent(keys::add));
    keys.sort(Arrays::compareUnsigned);
    return keys;
  }
}
