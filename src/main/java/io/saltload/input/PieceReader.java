package io.saltload.input;

import io.saltload.key.ByteText;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Reads the records of one piece, passing over blank lines and rows of only delimiters. */
public final class PieceReader implements Closeable {
  private static final int BUFFER_BYTES = 128 << 10;

  private final Piece piece;
  private final RecordFramer framer;
  private final RecordDecoder decoder;
  private final FieldParser parser;
  private final Fields fields;
  private boolean started;
  private long firstOffset;
  private long linesBefore;
  private int linesInRecord;
  private @Nullable Reject reject;

  public PieceReader(SourceOpener opener, InputOptions options, Dialect dialect, Piece piece)
      throws IOException {
    this.piece = piece;
    // One byte early, to see whether a line starts exactly at the piece's start.
    long offset = piece.first ? piece.start : piece.start - 1;
    int bufferBytes =
        (int) Math.min(BUFFER_BYTES, 4096 + Math.min(piece.end - offset, piece.file.length));
    framer = new RecordFramer(opener.open(piece.file, offset), offset, bufferBytes);
    framer.use(dialect, opener.streamCharset());
    decoder = new RecordDecoder(opener.streamCharset());
    parser = dialect.json ? new JsonLineParser() : new DelimitedParser(dialect);
    fields = new Fields(options.nullText);
  }

  /** Moves to the next record, good or bad. Returns false at the end of the piece. */
  public boolean next() throws IOException {
    while (nextFrame()) {
      try {
        reject = null;
        if (!framer.isBlank() && parse()) {
          return true;
        }
      } catch (Reject e) {
        reject = e;
        return true;
      }
    }
    return false;
  }

  /** Moves to the end of the piece without parsing. */
  void skipRest() throws IOException {
    boolean more = true;
    while (more) {
      more = nextFrame();
    }
  }

  private boolean nextFrame() throws IOException {
    if (!started) {
      started = true;
      if (!piece.first) {
        framer.frameLine();
        framer.advance();
      }
      firstOffset = framer.offset();
    }
    framer.advance();
    linesBefore += linesInRecord;
    linesInRecord = 0;
    if (framer.offset() >= piece.end || !framer.frame()) {
      return false;
    }
    linesInRecord = framer.lines();
    return true;
  }

  private boolean parse() throws Reject {
    CharBuffer text = decoder.decode(framer.bytes());
    if (framer.hasTextAfterQuote()) {
      throw new Reject(
          Reject.Reason.QUOTING,
          "text follows a closing quote in "
              + ByteText.quote(text.toString())
              + "; double the quotes inside a quoted value, or pass --quotes off if quotes are"
              + " plain text in this file");
    }
    return parser.parse(text, fields);
  }

  /** Returns the current record's fields, or throws why it has none. */
  public Fields fields() throws Reject {
    if (reject != null) {
      throw reject;
    }
    return fields;
  }

  boolean isRejected() {
    return reject != null;
  }

  Fields parsed() {
    return fields;
  }

  /** Returns the current record as it was written. */
  public byte[] raw() {
    ByteBuffer bytes = framer.bytes();
    byte[] raw = new byte[bytes.remaining()];
    bytes.get(raw);
    return raw;
  }

  /** Returns the piece's lines above the current record; at the end, all its lines. */
  public long linesBefore() {
    return linesBefore;
  }

  public int linesInRecord() {
    return linesInRecord;
  }

  /** Returns where the piece's first record started. */
  public long firstOffset() {
    return firstOffset;
  }

  /** Returns where the current record starts; at the end, where the next piece's first must. */
  public long offset() {
    return framer.offset();
  }

  public Piece piece() {
    return piece;
  }

  @Override
  public void close() throws IOException {
    framer.close();
  }
}
