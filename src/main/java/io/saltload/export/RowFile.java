package io.saltload.export;

import io.saltload.internal.client.DecodedRow;
import java.io.Closeable;
import java.io.IOException;

/** One file of an export. */
interface RowFile extends Closeable {
  void add(DecodedRow row) throws IOException;
}
