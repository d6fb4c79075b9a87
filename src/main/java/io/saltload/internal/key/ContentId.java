package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/** The id of a record in a table without id columns: a hash of its fields. Not thread-safe. */
public final class ContentId {
  private static final int HASH_BYTES = 8;

  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
  private final byte[][] names;
  private final int[] order;

  /** Prepares to hash records that have these field names, less those left out. */
  public ContentId(List<String> fieldNames, Set<String> leftOut) {
    names =
        fieldNames.stream()
            .map(name -> name.strip().toLowerCase(Locale.ROOT).getBytes(UTF_8))
            .toArray(byte[][]::new);
    Comparator<Integer> byName = Comparator.comparing(i -> names[i], Arrays::compareUnsigned);
    order =
        IntStream.range(0, names.length)
            .filter(i -> !leftOut.contains(fieldNames.get(i)))
            .boxed()
            .sorted(byName.thenComparing(fieldNames::get))
            .mapToInt(i -> i)
            .toArray();
  }

  /** Returns the id of a record given as names and values. */
  public static RowId of(Map<String, String> fields) {
    ByteArrayOutputStream values = new ByteArrayOutputStream();
    List<String> names = new ArrayList<>();
    int[] starts = new int[fields.size()];
    int[] ends = new int[fields.size()];
    fields.forEach(
        (name, value) -> {
          starts[names.size()] = values.size();
          values.writeBytes(value.getBytes(UTF_8));
          ends[names.size()] = values.size();
          names.add(name);
        });
    RowId id = new RowId();
    new ContentId(names, Set.of()).addTo(id, values.toByteArray(), starts, ends);
    return id;
  }

  /**
   * Appends the hash of a record whose field {@code i} is from {@code starts[i]} to {@code
   * ends[i]}.
   */
  public void addTo(RowId id, byte[] utf8, int[] starts, int[] ends) {
    for (int field : order) {
      if (ends[field] > starts[field]) {
        update(names[field], 0, names[field].length);
        update(utf8, starts[field], ends[field] - starts[field]);
      }
    }
    byte[] hex = Hex.encodeHexString(Arrays.copyOf(sha256.digest(), HASH_BYTES)).getBytes(US_ASCII);
    id.add(hex, 0, hex.length);
  }

  private void update(byte[] bytes, int offset, int count) {
    sha256.update(length.putInt(0, count).array());
    sha256.update(bytes, offset, count);
  }
}
