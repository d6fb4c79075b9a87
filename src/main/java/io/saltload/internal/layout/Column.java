package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.key.ByteText;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A family and qualifier, ordered as HBase orders them. Immutable. */
public final class Column implements Comparable<Column>, Serializable {
  private static final long serialVersionUID = 1;
  private final byte[] family;
  private final byte[] qualifier;

  /** Creates a column from its names' bytes. */
  public Column(byte[] family, byte[] qualifier) {
    this.family = family.clone();
    this.qualifier = qualifier.clone();
  }

  /** Creates a column from its names. */
  public Column(String family, String qualifier) {
    this(family.getBytes(UTF_8), qualifier.getBytes(UTF_8));
  }

  /** Returns the family's name. */
  public String family() {
    return new String(family, UTF_8);
  }

  /** Returns the qualifier as text. */
  public String qualifier() {
    return new String(qualifier, UTF_8);
  }

  /** Returns the family's bytes. */
  public byte[] familyBytes() {
    return family.clone();
  }

  /** Returns the qualifier's bytes. */
  public byte[] qualifierBytes() {
    return qualifier.clone();
  }

  @Override
  public int compareTo(Column other) {
    int order = Arrays.compareUnsigned(family, other.family);
    return order != 0 ? order : Arrays.compareUnsigned(qualifier, other.qualifier);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column && compareTo((Column) other) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(family) + Arrays.hashCode(qualifier);
  }

  @Override
  public String toString() {
    return ByteText.print(family) + ":" + ByteText.print(qualifier);
  }
}
