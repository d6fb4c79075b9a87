package io.saltload.source.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordWrapper;
import io.saltload.internal.Printable;
import io.saltload.source.BadRecordException;
import io.saltload.source.Fields;
import io.saltload.source.Limits;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Iterator;
import java.util.List;

/** Parses delimited records with FastCSV, which is fed one framed record at a time. */
final class DelimitedParser implements FieldParser {
  /** FastCSV always has a quote character. Decoded text never starts a field with this one. */
  private static final char NO_QUOTE = Character.MIN_LOW_SURROGATE;

  private final List<String> names;
  private final int namedColumns;
  private final Feed feed = new Feed();
  private final Collector collector = new Collector();
  private final Iterator<Boolean> records;

  DelimitedParser(Dialect dialect, List<String> names) {
    this.names = names;
    int named = names.size();
    while (named > 0 && names.get(named - 1).isEmpty()) {
      named--;
    }
    namedColumns = named;
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter)
            .quoteCharacter(dialect.quotes ? '"' : NO_QUOTE)
            .skipEmptyLines(false)
            .maxBufferSize(4 * Limits.RECORD_BYTES)
            .build(collector, feed)
            .iterator();
  }

  /** Fills {@code fields} with however many the record has, up to one past the limit. */
  void split(CharBuffer record, Fields fields) {
    fields.clear();
    collector.fields = fields;
    feed.record = record;
    feed.lineBreakDue = true;
    records.next();
  }

  @Override
  public boolean parse(CharBuffer record, Fields fields) throws BadRecordException {
    split(record, fields);
    if (fields.count() > Limits.COLUMNS) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          "the record is over the limit of 10,000 columns; check --delimiter");
    }
    if (fields.isBlank()) {
      return false;
    }
    if (fields.count() < namedColumns || fields.count() > names.size()) {
      throw new BadRecordException(
          BadRecordException.Reason.FIELD_COUNT,
          "expected "
              + names.size()
              + " fields but found "
              + fields.count()
              + " in "
              + Printable.quote(record.rewind().toString())
              + (fields.count() < namedColumns
                  ? "; add the missing fields"
                  : "; remove the extra delimiter, or quote the value that holds it"));
    }
    while (fields.count() < names.size()) {
      fields.addNull();
    }
    fields.name(names);
    return true;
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
