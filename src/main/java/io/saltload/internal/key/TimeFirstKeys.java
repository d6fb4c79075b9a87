package io.saltload.internal.key;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.commons.codec.digest.MurmurHash3;

/** Row key format 1. */
final class TimeFirstKeys implements SaltedFormat {
  private static final long serialVersionUID = 1;
  private static final String SALT_AND_TIME = "\\A\\d\\d-(?:-\\d{14}|\\d{13})-";

  @Override
  public String name() {
    return "time-first";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public byte[] unsalted(long millis, RowId id) {
    byte[] key = new byte[idOffset(millis) + id.length()];
    int timeEnd = KeyTime.write(millis, key, KeyLayout.SALT_LENGTH);
    key[timeEnd] = '-';
    id.copyTo(key, timeEnd + 1);
    return key;
  }

  private static int idOffset(long millis) {
    return KeyLayout.SALT_LENGTH + KeyTime.length(millis) + 1;
  }

  @Override
  public int hash(byte[] key) {
    return MurmurHash3.hash32x86(key, KeyLayout.SALT_LENGTH, key.length - KeyLayout.SALT_LENGTH, 0);
  }

  @Override
  public OptionalLong timeOf(byte[] key) {
    return KeyTime.read(key, KeyLayout.SALT_LENGTH);
  }

  @Override
  public List<String> idOf(byte[] key) {
    OptionalLong millis = timeOf(key);
    return millis.isEmpty()
        ? List.of()
        : RowId.valuesIn(key, idOffset(millis.getAsLong()), key.length);
  }

  @Override
  public String patternOf(String idPattern) {
    return SALT_AND_TIME + "(?:" + idPattern + ")\\z";
  }

  @Override
  public byte[] bound(byte[] key, long millis) {
    int bucket = KeyLayout.saltOf(key);
    if (millis <= KeyTime.MIN_MILLIS) {
      return KeyLayout.bucketStart(bucket);
    }
    if (millis > KeyTime.MAX_MILLIS) {
      return KeyLayout.bucketEnd(bucket);
    }
    byte[] bound =
        Arrays.copyOf(
            KeyLayout.bucketStart(bucket), KeyLayout.SALT_LENGTH + KeyTime.length(millis));
    KeyTime.write(millis, bound, KeyLayout.SALT_LENGTH);
    return bound;
  }

  @Override
  public boolean groupsIds() {
    return false;
  }
}
