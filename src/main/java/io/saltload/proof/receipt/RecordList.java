package io.saltload.proof.receipt;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;

/**
 * The records that each of a load's files held, in key order, by which a later load tells what has
 * changed in it.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row: bytes that the key shares with the last, the rest of it, 2 * the file's number + whether the
 *      file has lost the record, its 8-byte hash, how long before this load it was last written, and
 *      how long before that first, how much later its time is than the last row's
 * </pre>
 *
 * Where folders add to a record, or its row is known to have changed, the number's bits are
 * inverted, and the bare hash and that change's timestamp follow the hash.
 */
public final class RecordList {
  private RecordList() {}

  /** One record of one file. */
  public static final class Entry {
    public final long hash;

    /** The hash that it would have outside any name=value folder. */
    public final long bareHash;

    public final long millis;

    /** The timestamps of the first and the last write that put it. */
    public final long first;

    public final long last;

    /** That of a write which is known to have given its row other values, be it its own, or 0. */
    public final long changed;

    /** Whether the file no longer has it, though its row has stayed. */
    public final boolean isLost;

    public Entry(
        long hash,
        long bareHash,
        long millis,
        long first,
        long last,
        long changed,
        boolean isLost) {
      this.changed = changed;
      this.bareHash = bareHash;
      this.millis = millis;
      this.hash = hash;
      this.first = first;
      this.last = last;
      this.isLost = isLost;
    }

    public Entry lost() {
      return new Entry(hash, bareHash, millis, first, last, changed, true);
    }

    public Entry changedBy(long write) {
      return new Entry(hash, bareHash, millis, first, last, write, isLost);
    }

    /** Returns it as first written, with a value that no record has. */
    public Entry withoutLastWrite() {
      return new Entry(~hash, ~bareHash, millis, first, first, 0, isLost);
    }

    /** Returns whether another file of its own load has won over it. */
    public boolean hasLostAConflict() {
      return changed == last;
    }

    public boolean isOf(long recordHash, long recordMillis) {
      return hash == recordHash && millis == recordMillis;
    }

    public TimeWindow time() {
      return new TimeWindow(millis, millis + 1);
    }
  }

  /** Writes the file for one part of a write's keys. */
  public static final class Writer extends RowFileWriter {
    private final long timestamp;
    private long lastMillis;

    public Writer(OutputStream file, long timestamp, int part) throws IOException {
      super(file, timestamp, part);
      this.timestamp = timestamp;
    }

    public void add(byte[] key, int file, Entry entry) throws IOException {
      writeKey(key);
      int number = 2 * file + (entry.isLost ? 1 : 0);
      boolean isLong = entry.bareHash != entry.hash || entry.changed > 0;
      WritableUtils.writeVInt(out, isLong ? ~number : number);
      out.writeLong(entry.hash);
      if (isLong) {
        out.writeLong(entry.bareHash);
        WritableUtils.writeVLong(out, entry.changed);
      }
      WritableUtils.writeVLong(out, timestamp - entry.last);
      WritableUtils.writeVLong(out, entry.last - entry.first);
      WritableUtils.writeVLong(out, entry.millis - lastMillis);
      lastMillis = entry.millis;
      endRow();
    }
  }

  /** Reads such files. A key comes once for each file that has it. */
  public static final class Reader extends RowCursor {
    private static final Entry NONE = new Entry(0, 0, 0, 0, 0, 0, false);

    public int file;
    public Entry entry = NONE;
    private final long timestamp;

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
      timestamp = files.timestamp;
    }

    @Override
    void startFile() {
      entry = NONE;
    }

    @Override
    void readRow(DataInputStream in, int shared) throws IOException {
      readKey(in, shared);
      int signed = readNumber(in);
      int number = signed < 0 ? ~signed : signed;
      long hash = in.readLong();
      long bareHash = signed < 0 ? in.readLong() : hash;
      long changed = signed < 0 ? WritableUtils.readVLong(in) : 0;
      long last = timestamp - WritableUtils.readVLong(in);
      file = number / 2;
      long first = last - WritableUtils.readVLong(in);
      entry =
          new Entry(
              hash,
              bareHash,
              entry.millis + WritableUtils.readVLong(in),
              first,
              last,
              changed,
              number % 2 == 1);
    }
  }
}
