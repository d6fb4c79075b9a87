package io.saltload.internal.layout;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Argument;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.SaltedFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The boundaries of a table's regions, sorted as unsigned bytes. Immutable. */
public final class SplitPlan {
  /**
   * The most regions that a plan may have. A load's list of them must fit one cell of its ledger.
   */
  public static final int MAX_REGIONS = 50_000;

  private final byte[][] splits;

  private SplitPlan(byte[][] splits) {
    this.splits = splits;
  }

  /** Returns the plan with these boundaries, in any order. An empty or repeated one is refused. */
  public static SplitPlan of(List<byte[]> keys) {
    byte[][] sorted =
        keys.stream().map(byte[]::clone).sorted(Arrays::compareUnsigned).toArray(byte[][]::new);
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i].length == 0) {
        throw badOptions(
            "A split key is empty; remove it, as the first region always starts at the empty key");
      }
      if (i > 0 && Arrays.equals(sorted[i - 1], sorted[i])) {
        throw badOptions(
            "The split key %s is repeated; give each once",
            Printable.quote(ByteText.print(sorted[i])));
      }
    }
    return new SplitPlan(sorted);
  }

  /** Returns the plan with these printed boundaries, in which {@code \xNN} stands for a byte. */
  public static SplitPlan parse(List<String> keys) {
    requireRegions(keys.size() + 1, MAX_REGIONS, "the limit");
    return of(keys.stream().map(ByteText::parse).collect(toList()));
  }

  /** Spreads whole buckets over regions, as evenly as they go. */
  public static SplitPlan bySalts(int buckets, int regions) {
    requireRegions(
        regions,
        buckets,
        "one a bucket; only a load can cut inside buckets, at the times of its input");
    return of(
        IntStream.range(1, regions)
            .mapToObj(i -> bareSalt(i * buckets / regions))
            .collect(toList()));
  }

  /**
   * Cuts every bucket at quantiles of the sampled times. Too few distinct times give fewer regions.
   */
  public static SplitPlan bySaltsAndTimes(KeyLayout layout, int regions, long[] sampledMillis) {
    int buckets = layout.buckets();
    requireRegions(regions, MAX_REGIONS, "the limit");
    long[] times = Arrays.stream(sampledMillis).sorted().toArray();
    SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    for (int bucket = 0; bucket < buckets; bucket++) {
      if (bucket > 0) {
        keys.add(bareSalt(bucket));
      }
      long parts = (bucket + 1L) * regions / buckets - (long) bucket * regions / buckets;
      for (int part = 1; part < parts && times.length > 0; part++) {
        long cut = times[(int) ((long) part * times.length / parts)];
        if (cut > times[0]) {
          keys.add(((SaltedFormat) layout.format()).bound(KeyLayout.bucketStart(bucket), cut));
        }
      }
    }
    return of(List.copyOf(keys));
  }

  /**
   * Cuts at every salt, and then at quantiles of the sampled keys. Too few distinct keys give fewer
   * regions.
   */
  public static SplitPlan bySaltsAndKeys(int buckets, int regions, List<byte[]> sampledKeys) {
    requireRegions(regions, MAX_REGIONS, "the limit");
    List<byte[]> sorted = sampledKeys.stream().sorted(Arrays::compareUnsigned).collect(toList());
    SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    IntStream.range(1, buckets).forEach(bucket -> keys.add(bareSalt(bucket)));
    int parts = regions - buckets + 1;
    for (long part = 1; part < parts && !sorted.isEmpty(); part++) {
      keys.add(sorted.get((int) (part * sorted.size() / parts)));
    }
    return of(List.copyOf(keys));
  }

  /** Cuts keys that are in order into equal shares. Too few distinct keys give fewer regions. */
  public static SplitPlan byKeys(int regions, List<byte[]> sorted) {
    SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    for (long part = 1; part < regions && !sorted.isEmpty(); part++) {
      keys.add(sorted.get((int) (part * sorted.size() / regions)));
    }
    keys.removeIf(key -> Arrays.equals(key, sorted.get(0)));
    return of(List.copyOf(keys));
  }

  /** Returns the plan whose boundaries have moved to the starts of the buckets that they cut. */
  public SplitPlan atWholeBuckets() {
    SortedSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    Arrays.stream(splits)
        .forEach(
            key -> keys.add(KeyLayout.saltOf(key) < 0 ? key : bareSalt(KeyLayout.saltOf(key))));
    return of(List.copyOf(keys));
  }

  /**
   * Cuts the numbers from first to last, inclusive, in equal steps; the last regions take the
   * remainder.
   */
  public static SplitPlan decimal(int regions, long first, long last) {
    long count = last - first + 1;
    requireRegions(regions, Math.min(count, MAX_REGIONS), "one a number in the range");
    long shortRegions = regions - count % regions;
    String format = "%0" + Long.toString(last).length() + "d";
    return parse(
        IntStream.range(1, regions)
            .mapToObj(
                i ->
                    String.format(
                        Locale.ROOT,
                        format,
                        first + i * (count / regions) + Math.max(0, i - shortRegions)))
            .collect(toList()));
  }

  private static void requireRegions(int regions, long most, String why) {
    if (regions < 1 || regions > most) {
      throw badOptions(
          "Cannot make %d regions: pass %s from 1 to %d, %s", regions, Argument.REGIONS, most, why);
    }
  }

  private static byte[] bareSalt(int bucket) {
    return Arrays.copyOf(KeyLayout.bucketStart(bucket), 2);
  }

  /** Returns the number of regions. */
  public int regions() {
    return splits.length + 1;
  }

  /** Returns a region's keys. */
  public KeyRange range(int region) {
    return new KeyRange(
        region == 0 ? new byte[0] : splits[region - 1],
        region == splits.length ? new byte[0] : splits[region]);
  }

  /** Returns the index of the region that holds a key. */
  public int regionOf(byte[] key) {
    int found = Arrays.binarySearch(splits, key, Arrays::compareUnsigned);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Cuts a range at the region boundaries inside it. */
  public List<KeyRange> cut(KeyRange range) {
    List<KeyRange> parts = new ArrayList<>();
    for (int region = regionOf(range.start()); region < regions(); region++) {
      KeyRange part = range(region).intersect(range);
      if (part.isEmpty()) {
        break;
      }
      parts.add(part);
    }
    return parts;
  }

  /** Returns how many salts each region holds. Regions that cut a bucket share it equally. */
  public double[] salts(int buckets) {
    double[] salts = new double[regions()];
    for (int bucket = 0; bucket < buckets; bucket++) {
      List<KeyRange> parts = cut(KeyRange.ofBucket(bucket));
      parts.forEach(part -> salts[regionOf(part.start())] += 1.0 / parts.size());
    }
    return salts;
  }

  /** The same for any keys. A template without salts has none in any region. */
  public double[] salts(KeyLayout keys) {
    if (keys.template().isEmpty()) {
      return salts(keys.buckets());
    }
    double[] salts = new double[regions()];
    keys.template().get().salts().forEach(salt -> salts[regionOf(salt)]++);
    return salts;
  }

  /** Returns the boundaries in the form that {@link #parse} reads. */
  public List<String> printed() {
    return Arrays.stream(splits).map(ByteText::print).collect(toList());
  }

  /** Returns the boundaries. */
  public byte[][] keys() {
    return Arrays.stream(splits).map(byte[]::clone).toArray(byte[][]::new);
  }
}
