package io.saltload.internal.key;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.commons.codec.digest.MurmurHash3;

/** Row key format 2. */
final class IdFirstKeys implements SaltedFormat {
  private static final long serialVersionUID = 1;
  private static final byte BAR = '|';

  @Override
  public String name() {
    return "id-first";
  }

  @Override
  public int version() {
    return 2;
  }

  @Override
  public byte[] unsalted(long millis, RowId id) {
    int bar = KeyLayout.SALT_LENGTH + id.length();
    byte[] key = new byte[bar + 1 + KeyTime.length(millis)];
    id.copyTo(key, KeyLayout.SALT_LENGTH);
    key[bar] = BAR;
    KeyTime.write(millis, key, bar + 1);
    return key;
  }

  /** A time holds no bar, so the last one ends the id. A key without one is all id. */
  private static int idEnd(byte[] key) {
    for (int i = key.length - 1; i >= KeyLayout.SALT_LENGTH; i--) {
      if (key[i] == BAR) {
        return i;
      }
    }
    return key.length;
  }

  @Override
  public int hash(byte[] key) {
    return MurmurHash3.hash32x86(key, KeyLayout.SALT_LENGTH, idEnd(key) - KeyLayout.SALT_LENGTH, 0);
  }

  @Override
  public OptionalLong timeOf(byte[] key) {
    int start = idEnd(key) + 1;
    OptionalLong millis = KeyTime.read(key, start);
    return millis.isPresent() && start + KeyTime.length(millis.getAsLong()) == key.length
        ? millis
        : OptionalLong.empty();
  }

  @Override
  public List<String> idOf(byte[] key) {
    return timeOf(key).isEmpty()
        ? List.of()
        : RowId.valuesIn(key, KeyLayout.SALT_LENGTH, idEnd(key));
  }

  @Override
  public boolean groupsIds() {
    return true;
  }

  @Override
  public byte[] bound(byte[] key, long millis) {
    int bar = idEnd(key);
    boolean inside = millis > KeyTime.MIN_MILLIS && millis <= KeyTime.MAX_MILLIS;
    byte[] bound = Arrays.copyOf(key, bar + 1 + (inside ? KeyTime.length(millis) : 0));
    bound[bar] = millis > KeyTime.MAX_MILLIS ? (byte) (BAR + 1) : BAR;
    if (inside) {
      KeyTime.write(millis, bound, bar + 1);
    }
    return bound;
  }

  @Override
  public String patternOf(String idPattern) {
    return "\\A\\d\\d-(?:" + idPattern + ")\\|(?:-\\d{14}|\\d{13})\\z";
  }
}
