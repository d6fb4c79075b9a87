package io.saltload.internal.layout;

import java.io.ByteArrayOutputStream;
import java.util.Collection;

/** Texts in UTF-8 as the values of a row that has all its columns. */
public final class TextValues implements CellFormat.Values {
  private final byte[] bytes;
  private final int[] bounds;

  public TextValues(Collection<byte[]> texts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    bounds = new int[texts.size() + 1];
    int next = 1;
    for (byte[] text : texts) {
      all.writeBytes(text);
      bounds[next++] = all.size();
    }
    bytes = all.toByteArray();
  }

  @Override
  public boolean has(int column) {
    return true;
  }

  @Override
  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int start(int column) {
    return bounds[column];
  }

  @Override
  public int end(int column) {
    return bounds[column + 1];
  }
}
