package io.saltload.internal.key;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * How a table's row keys are made: their format, the number of salt buckets and the id columns.
 * Immutable.
 */
public final class KeyLayout {
  /** The most buckets that two digits can name, and the default. */
  public static final int MAX_BUCKETS = 100;

  /** The length of {@code SS-}. */
  public static final int SALT_LENGTH = 3;

  /** The longest key, in bytes. */
  public static final int MAX_KEY_BYTES = 4096;

  private final KeyFormat format;
  private final int buckets;
  private final List<String> idColumns;

  /** Creates a time-first layout. With no id columns, a row's id is a hash of its content. */
  public KeyLayout(int buckets, List<String> idColumns) {
    this(KeyFormat.TIME_FIRST, buckets, idColumns);
  }

  /** Creates a layout in any format. */
  public KeyLayout(KeyFormat format, int buckets, List<String> idColumns) {
    if (buckets < 1 || buckets > MAX_BUCKETS) {
      throw new IllegalArgumentException("Buckets must be from 1 to 100, not " + buckets);
    }
    this.format = format;
    this.buckets = buckets;
    this.idColumns = List.copyOf(idColumns);
  }

  /** Creates a layout whose id columns are those that a template names. */
  public KeyLayout(KeyTemplate template) {
    this(template, 1, template.columns());
  }

  /** Returns the template, unless the keys are Saltload's own. */
  public Optional<KeyTemplate> template() {
    return format instanceof KeyTemplate ? Optional.of((KeyTemplate) format) : Optional.empty();
  }

  public boolean usesTime() {
    return template().map(KeyTemplate::usesTime).orElse(true);
  }

  /** Returns whether a row's id is a hash of its content. */
  public boolean hashesContent() {
    return idColumns.isEmpty() && template().isEmpty();
  }

  /** Returns the order of a key's parts. */
  public KeyFormat format() {
    return format;
  }

  /** Returns the number of salt buckets. */
  public int buckets() {
    return buckets;
  }

  /** Returns the columns whose values make a row's id, in key order. */
  public List<String> idColumns() {
    return idColumns;
  }

  /** Returns the key of the row with this time and these id values. */
  public byte[] key(long millis, List<String> idValues) {
    return key(Instant.ofEpochMilli(millis), idValues);
  }

  /** The same. Only a template can keep a part of a millisecond. */
  public byte[] key(Instant time, List<String> idValues) {
    return format instanceof KeyTemplate
        ? ((KeyTemplate) format)
            .key(time, idValues.stream().map(Bytes::toBytes).toArray(byte[][]::new))
        : key(time.toEpochMilli(), RowId.of(idValues));
  }

  /** Returns the salted key of the row with this time and id. */
  public byte[] key(long millis, RowId id) {
    byte[] key = requireShort(((SaltedFormat) format).unsalted(millis, id));
    writeSalt(bucketFor(key), key);
    return key;
  }

  static byte[] requireShort(byte[] key) {
    if (key.length > MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "the key would be " + key.length + " bytes, over the limit of 4 KiB");
    }
    return key;
  }

  /** Returns whether the key starts with the salt that this layout gives the rest of it. */
  public boolean isWellPlaced(byte[] key) {
    int salt = saltOf(key);
    return format instanceof KeyTemplate || (salt >= 0 && salt == bucketFor(key));
  }

  private int bucketFor(byte[] key) {
    return (((SaltedFormat) format).hash(key) & Integer.MAX_VALUE) % buckets;
  }

  /** Returns the salt that a key starts with, or -1 if it does not start with {@code SS-}. */
  public static int saltOf(byte[] key) {
    boolean salted =
        key.length >= SALT_LENGTH
            && KeyTime.isDigit(key[0])
            && KeyTime.isDigit(key[1])
            && key[2] == '-';
    return salted ? (key[0] - '0') * 10 + (key[1] - '0') : -1;
  }

  /** Returns a salted key's bucket, and for any other the bucket that it sorts next to. */
  public static int bucketOf(byte[] key) {
    int tens = (key[0] & 0xFF) - '0';
    int ones = key.length > 1 ? (key[1] & 0xFF) - '0' : 0;
    return tens < 0 ? 0 : tens > 9 ? MAX_BUCKETS - 1 : 10 * tens + Math.max(0, Math.min(9, ones));
  }

  /** Returns a copy of a salted key under another bucket's salt. */
  public static byte[] withSalt(int bucket, byte[] key) {
    byte[] copy = key.clone();
    writeSalt(bucket, copy);
    return copy;
  }

  /** Returns the lowest key of a bucket, inclusive. */
  public static byte[] bucketStart(int bucket) {
    return withSalt(bucket, new byte[SALT_LENGTH]);
  }

  /** Returns the end of a bucket, exclusive. */
  public static byte[] bucketEnd(int bucket) {
    byte[] end = bucketStart(bucket);
    end[SALT_LENGTH - 1]++;
    return end;
  }

  private static void writeSalt(int bucket, byte[] key) {
    key[0] = (byte) ('0' + bucket / 10);
    key[1] = (byte) ('0' + bucket % 10);
    key[2] = '-';
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyLayout
        && format.version() == ((KeyLayout) other).format.version()
        && template().equals(((KeyLayout) other).template())
        && buckets == ((KeyLayout) other).buckets
        && idColumns.equals(((KeyLayout) other).idColumns);
  }

  @Override
  public int hashCode() {
    return Objects.hash(buckets, idColumns);
  }

  @Override
  public String toString() {
    return format instanceof KeyTemplate
        ? "the key template " + format
        : buckets
            + " buckets, "
            + (idColumns.isEmpty()
                ? "ids from each record's content"
                : "id " + String.join(",", idColumns))
            + (format.groupsIds() ? ", " + format.name() : "");
  }

  /** Refuses a command that reads the time or the id out of keys, if they are a template's. */
  public void requireSalted(String command) {
    if (format instanceof KeyTemplate) {
      throw badOptions(
          "%s needs the time or the id in each key, which cannot be read back out of the key"
              + " template %s. Get rows by their keys, scan them in key order, or undo their load",
          command, Printable.forShell(format.toString()));
    }
  }
}
