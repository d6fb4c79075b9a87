package io.saltload.input.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordWrapper;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Iterator;

/** Splits delimited records with FastCSV, which is fed one framed record at a time. */
final class StandardSplitter implements FieldSplitter {
  /** FastCSV always has a quote character. Decoded text never starts a field with this one. */
  private static final char NO_QUOTE = Character.MIN_LOW_SURROGATE;

  private final Feed feed = new Feed();
  private final Collector collector = new Collector();
  private final Iterator<Boolean> records;

  StandardSplitter(Dialect dialect) {
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter)
            .quoteCharacter(dialect.quotes ? '"' : NO_QUOTE)
            .skipEmptyLines(false)
            .maxBufferSize(4 * Limits.RECORD_BYTES)
            .build(collector, feed)
            .iterator();
  }

  @Override
  public void split(CharBuffer record, Fields fields) {
    fields.clear();
    collector.fields = fields;
    feed.record = record;
    feed.lineBreakDue = true;
    records.next();
  }

  private static final class Collector extends AbstractBaseCsvCallbackHandler<Boolean> {
    private Fields fields = new Fields(null);

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      if (index <= Limits.COLUMNS) {
        fields.add(chars, offset, length);
      }
    }

    @Override
    protected RecordWrapper<Boolean> buildRecord() {
      return wrapRecord(true);
    }
  }

  /** Gives one record and a line break, after which FastCSV returns without reading on. */
  private static final class Feed extends Reader {
    private CharBuffer record = CharBuffer.allocate(0);
    private boolean lineBreakDue;

    @Override
    public int read(char[] target, int offset, int room) {
      if (!lineBreakDue) {
        throw new IllegalStateException(
            "The parser and the framer disagree on where a record ends");
      }
      int count = Math.min(room, record.remaining());
      record.get(target, offset, count);
      if (count < room) {
        // Not LF: after a lone CR inside quotes, FastCSV 3 takes the next LF for half of a CRLF.
        target[offset + count++] = '\r';
        lineBreakDue = false;
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
