package io.saltload.input;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.source.SliceReader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Text;

/** A rejected record as a task hands it to the driver, which alone can work out its line. */
public final class RejectedRecord {
  public final int slice;
  public final long linesBefore;
  public final String reason;
  public final String message;
  final byte[] raw;

  public RejectedRecord(SliceReader reader, BadRecordException reject) {
    slice = reader.slice().index;
    linesBefore = reader.linesBefore();
    reason = reject.reason().label();
    message =
        reject.explanation()
            + (reader.linesInRecord() > 1
                ? " (a quoted value makes this record " + reader.linesInRecord() + " lines long)"
                : "")
            + reader.hint();
    raw = reader.raw();
  }

  public RejectedRecord(DataInput in) throws IOException {
    slice = in.readInt();
    linesBefore = in.readLong();
    reason = Text.readString(in);
    message = Text.readString(in);
    raw = new byte[in.readInt()];
    in.readFully(raw);
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(slice);
    out.writeLong(linesBefore);
    Text.writeString(out, reason);
    Text.writeString(out, message);
    out.writeInt(raw.length);
    out.write(raw);
  }
}
