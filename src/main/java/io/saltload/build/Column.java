package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.key.ByteText;
import java.util.Arrays;

/** A family and qualifier, ordered as HBase orders them. */
public final class Column implements Comparable<Column> {
  final byte[] family;
  final byte[] qualifier;
  final long hash;

  Column(byte[] family, byte[] qualifier) {
    this.family = family;
    this.qualifier = qualifier;
    hash = Digests.column(family, 0, family.length, qualifier, 0, qualifier.length);
  }

  public Column(String family, String qualifier) {
    this(family.getBytes(UTF_8), qualifier.getBytes(UTF_8));
  }

  public String family() {
    return new String(family, UTF_8);
  }

  @Override
  public int compareTo(Column other) {
    int order = Arrays.compareUnsigned(family, other.family);
    return order != 0 ? order : Arrays.compareUnsigned(qualifier, other.qualifier);
  }

  @Override
  public String toString() {
    return ByteText.print(family) + ":" + ByteText.print(qualifier);
  }
}
