package io.saltload.input.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.Printable;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes each record of a document one compact line, and parses that as JSON Lines are parsed. */
final class JsonDocumentReader extends SliceReader {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Limits.RECORD_BYTES)
                  .maxNumberLength(Limits.RECORD_BYTES)
                  .build())
          .build();

  static final String TOO_LARGE =
      "the record is over the limit of 8 MiB; if the records lie in an array inside it, name that"
          + " with --records";

  private final Charset charset;
  private final @Nullable Envelopes envelopes;
  private final JsonParser json;
  private final CharArrayWriter line = new CharArrayWriter();
  private final JsonLineParser parser = new JsonLineParser();
  private final Fields fields;
  private @Nullable BadRecordException reject;
  private long linesBefore;

  JsonDocumentReader(SourceOpener opener, InputSlice slice) throws IOException {
    super(opener, slice);
    charset = opener.streamCharset();
    json = open(opener, slice);
    String path = opener.options.records;
    envelopes = path == null ? null : new Envelopes(path, json, open(opener, slice));
    fields = new Fields(opener.options.nullText);
  }

  private static JsonParser open(SourceOpener opener, InputSlice slice) throws IOException {
    return JSON.createParser(
        new InputStreamReader(
            WithoutFooter.open(opener, slice.file(), slice.start),
            opener.streamCharset().newDecoder()));
  }

  /**
   * Moves to the next value of the document, or of the array that it is. Returns false at the end.
   */
  static boolean nextValue(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && json.getParsingContext().getParent().inRoot())) {
      token = json.nextToken();
    }
    return token != null;
  }

  @Override
  public boolean next() throws IOException {
    try {
      if (!(envelopes == null ? nextValue(json) : envelopes.nextRecord())) {
        return false;
      }
      linesBefore = json.currentTokenLocation().getLineNr() - 1L;
      copyValue();
    } catch (JsonProcessingException e) {
      linesBefore =
          (e.getLocation() != null ? e.getLocation() : json.currentLocation()).getLineNr() - 1L;
      throw new DamagedFileException(
          "the JSON is cut or broken: " + Printable.tame(JsonLineParser.reasonOf(e)) + "; mend it");
    } catch (CharacterCodingException e) {
      throw new DamagedFileException(
          "the text from here on is not " + charset + "; name the file's encoding with --encoding");
    }
    try {
      reject = null;
      if (envelopes != null) {
        envelopes.requireArray();
      }
      parser.parse(CharBuffer.wrap(line.toCharArray()), 1, fields);
    } catch (BadRecordException e) {
      reject = e;
    }
    return true;
  }

  private void copyValue() throws IOException {
    line.reset();
    try (JsonGenerator copy = JSON.createGenerator(line)) {
      Map<String, String> beside =
          new LinkedHashMap<>(envelopes == null ? Map.of() : envelopes.beside());
      for (int depth = 0; ; json.nextToken()) {
        JsonToken token = json.currentToken();
        if (depth == 1 && token == JsonToken.FIELD_NAME && !beside.isEmpty()) {
          String own = json.currentName() + ".";
          beside
              .keySet()
              .removeIf(name -> (name + ".").regionMatches(true, 0, own, 0, own.length()));
        } else if (depth == 1 && token == JsonToken.END_OBJECT) {
          for (Map.Entry<String, String> field : beside.entrySet()) {
            copy.writeFieldName(field.getKey());
            copy.writeRawValue(field.getValue());
          }
        }
        if (token.isNumeric()) {
          copy.writeNumber(json.getText());
        } else {
          copy.copyCurrentEvent(json);
        }
        if (line.size() > Limits.RECORD_BYTES) {
          throw new DamagedFileException(TOO_LARGE);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (depth == 0) {
          return;
        }
      }
    }
  }

  @Override
  protected Fields ownFields() throws BadRecordException {
    if (reject != null) {
      throw reject;
    }
    return fields;
  }

  @Override
  public byte[] raw() {
    return (envelopes == null ? line.toString() : envelopes.wrap(line.toString()))
        .getBytes(charset);
  }

  @Override
  public long linesBefore() {
    return linesBefore;
  }

  @Override
  public void close() throws IOException {
    try (json) {
      if (envelopes != null) {
        envelopes.close();
      }
    }
  }
}
