package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;

/** Parses one JSON object. Nested objects flatten with dots; numbers and arrays keep their text. */
final class JsonLineParser implements FieldParser {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.JSON_DEPTH)
                  .maxNumberLength(Limits.RECORD_BYTES)
                  .maxNameLength(Limits.RECORD_BYTES)
                  .build())
          .build();

  private final List<String> names = new ArrayList<>();
  private List<String> previousNames = List.of();
  private long nameChars;

  @Override
  public boolean parse(CharBuffer record, int lines, Fields fields) throws BadRecordException {
    fields.clear();
    names.clear();
    nameChars = 0;
    try (JsonParser json = JSON.createParser(record.array(), 0, record.limit())) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw notJson(record, "it does not start with {");
      }
      readObject(json, "", record.array(), fields);
      if (json.nextToken() != null) {
        throw new BadRecordException(
            BadRecordException.Reason.JSON,
            Printable.quote(record.toString())
                + " holds more than one JSON value; pass --format json to read them all");
      }
    } catch (StreamConstraintsException e) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          "the record is over the limit of 64 levels of JSON; flatten it");
    } catch (JsonProcessingException e) {
      throw notJson(record, reasonOf(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!names.equals(previousNames)) {
      previousNames = List.copyOf(names);
    }
    fields.name(previousNames);
    return true;
  }

  private void readObject(JsonParser json, String prefix, char[] source, Fields fields)
      throws IOException, BadRecordException {
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name =
          prefix.isEmpty() ? json.currentName().strip() : prefix + json.currentName().strip();
      nameChars += name.length();
      if (name.length() > Limits.NAME_CHARS || nameChars > Limits.RECORD_BYTES) {
        throw new BadRecordException(
            BadRecordException.Reason.LIMIT,
            "the name "
                + Printable.quote(name)
                + " is over the limit of 4,096 characters, or 8 MiB of names in a record; shorten"
                + " it");
      }
      JsonToken token = json.nextToken();
      if (token == JsonToken.VALUE_STRING
          && !prefix.isEmpty()
          && json.currentName().equals(JsonBytes.FIELD)) {
        fields.addExactly(json.getBinaryValue());
        names.add(prefix.substring(0, prefix.length() - 1));
        continue;
      }
      if (token.isStructStart()) {
        int start = (int) json.currentTokenLocation().getCharOffset();
        if (token == JsonToken.START_ARRAY) {
          json.skipChildren();
        } else {
          int before = names.size();
          readObject(json, name + ".", source, fields);
          if (names.size() > before) {
            continue;
          }
        }
        fields.add(source, start, (int) json.currentTokenLocation().getCharOffset() + 1 - start);
      } else if (token == JsonToken.VALUE_NULL) {
        fields.addNull();
      } else {
        requireWholeCharacters(
            json.getTextCharacters(), json.getTextOffset(), json.getTextLength(), name);
        fields.add(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
      }
      names.add(name);
      if (names.size() > Limits.COLUMNS) {
        throw new BadRecordException(
            BadRecordException.Reason.LIMIT,
            "the record is over the limit of 10,000 columns; split it");
      }
    }
  }

  /** An escape can name half a surrogate pair, which UTF-8 would turn into a question mark. */
  private static void requireWholeCharacters(char[] chars, int offset, int length, String name)
      throws BadRecordException {
    for (int i = offset; i < offset + length; i++) {
      if (Character.isSurrogate(chars[i])) {
        if (UTF_8.newEncoder().canEncode(CharBuffer.wrap(chars, offset, length))) {
          return;
        }
        throw new BadRecordException(
            BadRecordException.Reason.JSON,
            "the value of "
                + Printable.quote(name)
                + " holds half a surrogate pair; mend its escape");
      }
    }
  }

  private static BadRecordException notJson(CharBuffer record, String why) {
    return new BadRecordException(
        BadRecordException.Reason.JSON,
        Printable.quote(record.toString())
            + " is not one JSON object: "
            + Printable.tame(why)
            + "; write one whole object a line");
  }

  static String reasonOf(JsonProcessingException e) {
    return e.getOriginalMessage()
        .replaceFirst(
            "(?s) \\((start marker|for \\w+ starting) at.*|: enable `.*| \\(not recognized as"
                + " one.*",
            "");
  }
}
