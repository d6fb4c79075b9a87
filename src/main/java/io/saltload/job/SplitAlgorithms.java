package io.saltload.job;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.layout.SplitPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.RegionSplitter;

/** Boundaries from a named algorithm. Apart from the library, as RegionSplitter is server code. */
public final class SplitAlgorithms {
  private SplitAlgorithms() {}

  /**
   * Splits by decimal, hex, uniform or a class; {@code range} is empty, or the first and last key.
   */
  public static SplitPlan split(
      Configuration conf, String algorithm, int regions, List<String> range) {
    if (regions > SplitPlan.MAX_REGIONS) {
      throw badOptions("--regions is over the limit of %d", SplitPlan.MAX_REGIONS);
    }
    if (algorithm.equalsIgnoreCase("decimal")) {
      if (!range.stream().allMatch(end -> end.matches("\\d{1,18}"))) {
        throw badOptions("--split-range for decimal takes two whole numbers, such as 0,999");
      }
      return range.isEmpty()
          ? SplitPlan.decimal(regions, 0, 999)
          : SplitPlan.decimal(regions, Long.parseLong(range.get(0)), Long.parseLong(range.get(1)));
    }
    RegionSplitter.SplitAlgorithm splitter = create(conf, algorithm);
    byte[][] keys;
    try {
      if (!range.isEmpty()) {
        splitter.setFirstRow(range.get(0));
        splitter.setLastRow(range.get(1));
      }
      keys = regions == 1 ? new byte[0][] : splitter.split(regions);
    } catch (RuntimeException e) {
      throw badOptions(
          "--split-algorithm %s cannot make %d regions: %s; check --regions and --split-range",
          algorithm, regions, e.getMessage());
    }
    return SplitPlan.of(Arrays.asList(keys));
  }

  private static RegionSplitter.SplitAlgorithm create(Configuration conf, String name) {
    switch (name.toLowerCase(Locale.ROOT)) {
      case "hex":
      case "hexstringsplit":
        return new RegionSplitter.HexStringSplit();
      case "uniform":
      case "uniformsplit":
        return new RegionSplitter.UniformSplit();
      default:
        try {
          return conf.getClassByName(name)
              .asSubclass(RegionSplitter.SplitAlgorithm.class)
              .getConstructor()
              .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
          throw badOptions(
              "Cannot use --split-algorithm %s (%s); pass decimal, hex, uniform, or a"
                  + " SplitAlgorithm class whose jar is in -libjars",
              name, e);
        }
    }
  }
}
