package io.saltload.export;

import io.saltload.table.TableRow;
import java.io.Closeable;
import java.io.IOException;

/** One file of an export. */
interface RowFile extends Closeable {
  void add(TableRow row) throws IOException;
}
