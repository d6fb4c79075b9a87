package io.saltload.job;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;

/** Reads an HFile cell by cell, with no region server. */
public final class HFileCells implements Closeable {
  private final HFile.Reader reader;
  private final HFileScanner scanner;
  private boolean started;

  public HFileCells(Configuration conf, Path file) throws IOException {
    reader = HFile.createReader(file.getFileSystem(conf), file, CacheConfig.DISABLED, true, conf);
    scanner = Versions.scannerOf(reader, conf, false);
  }

  /** Moves to the next cell, and returns whether there is one. */
  public boolean next() throws IOException {
    boolean more = started ? scanner.next() : scanner.seekTo();
    started = true;
    return more;
  }

  /** Returns the current cell, which is valid until the next move. */
  public Cell cell() {
    return scanner.getCell();
  }

  /** Returns a copy of the current cell that stays valid. */
  public Cell copy() {
    return KeyValueUtil.copyToNewKeyValue(cell());
  }

  public byte[] firstRow() {
    return reader.getFirstRowKey().orElseThrow();
  }

  /** Returns how many cells the file says that it has. */
  public long count() {
    return reader.getEntries();
  }

  @Override
  public void close() throws IOException {
    try (reader) {
      scanner.close();
    }
  }
}
