package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.saltload.SaltloadException;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.time.TimeInference;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.key.KeyTime;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Tag;

/** Coverage-guided fuzzing of the code that is ours and not a library's. */
@Tag("fuzz")
class InputFuzzTest {
  private static final List<String> FORMATS =
      Stream.concat(
              TimeReader.NAMED.keySet().stream(),
              Stream.of("dd/MM/yyyy HH:mm", "uuuu-MM-dd'T'HH:mm:ssXXX", "yyyyDDDHH"))
          .collect(toList());
  private static final List<TimeReader> READERS =
      FORMATS.stream()
          .map(format -> new TimeReader(List.of(format), true, ZoneId.of("Europe/London"), null))
          .collect(toList());

  /** Whatever the buffer size, sound records must be the ones that another parser finds. */
  @FuzzTest(maxDuration = "60s")
  void framing(FuzzedDataProvider data) throws IOException {
    int bufferBytes = data.consumeInt(1, 16);
    Dialect dialect =
        new Dialect(data.consumeBoolean() ? ',' : '¦', true, Dialect.Escapes.NONE, false);
    byte[] bytes = data.consumeRemainingAsBytes();
    List<List<String>> ours = new ArrayList<>();
    FieldSplitter parser = dialect.splitter();
    Fields fields = new Fields(null);
    long lines = 0;
    try (RecordFramer framer = new RecordFramer(new ByteArrayInputStream(bytes), 0, bufferBytes)) {
      framer.use(dialect, UTF_8);
      for (; framer.frame(); framer.advance()) {
        if (framer.hasTextAfterQuote()) {
          return;
        }
        parser.split(new RecordDecoder(UTF_8).decode(framer.bytes()), fields);
        ours.add(IntStream.range(0, fields.count()).mapToObj(fields::text).collect(toList()));
        lines += framer.lines();
      }
      assertThat(framer.offset()).isEqualTo(bytes.length);
    } catch (DamagedFileException | BadRecordException refused) {
      return;
    }
    String text = new String(bytes, UTF_8);
    try (CSVParser theirs =
        CSVParser.parse(
            text, CSVFormat.RFC4180.builder().setDelimiter(dialect.delimiter).build())) {
      assertThat(ours).isEqualTo(theirs.stream().map(CSVRecord::toList).collect(toList()));
    }
    assertThat(lines).isEqualTo(text.lines().count());
  }

  /**
   * A time is read or rejected, never anything else, and an ISO time that the JDK reads is read the
   * same.
   */
  @FuzzTest(maxDuration = "60s")
  void times(FuzzedDataProvider data) {
    TimeReader reader = READERS.get(data.consumeInt(0, READERS.size() - 1));
    String iso =
        Instant.ofEpochMilli(data.consumeLong(KeyTime.MIN_MILLIS + 86_400_000, KeyTime.MAX_MILLIS))
            .atOffset(ZoneOffset.ofTotalSeconds(60 * data.consumeInt(-1080, 1080)))
            .toString();
    String text = data.consumeRemainingAsString().strip();
    try {
      TimeInference.choose(Map.of(text, "a:1"));
    } catch (SaltloadException asked) {
      assertThat(asked).hasMessageContaining("--time-format");
    }
    read(reader, text)
        .ifPresent(millis -> assertThat(millis).isBetween(KeyTime.MIN_MILLIS, KeyTime.MAX_MILLIS));
    assertThat(read(READERS.get(0), iso))
        .as(iso)
        .hasValue(OffsetDateTime.parse(iso).toInstant().toEpochMilli());
  }

  private static OptionalLong read(TimeReader reader, String text) {
    try {
      return OptionalLong.of(reader.read(text));
    } catch (BadRecordException refused) {
      assertThat(refused).hasMessageContaining("cannot read the time");
      return OptionalLong.empty();
    }
  }

  /**
   * Values written with a tool's escapes come back as they were, and any bytes are framed or
   * refused.
   */
  @FuzzTest(maxDuration = "60s")
  void escapes(FuzzedDataProvider data) throws IOException, BadRecordException {
    Dialect.Escapes escapes = data.pickValue(Dialect.Escapes.values());
    boolean quoted =
        escapes == Dialect.Escapes.NONE
            || escapes == Dialect.Escapes.SPARK
            || data.consumeBoolean();
    Dialect dialect =
        new Dialect(',', quoted, escapes, escapes == Dialect.Escapes.NONE || data.consumeBoolean());
    int bufferBytes = data.consumeInt(1, 16);
    byte[] bytes = data.consumeRemainingAsBytes();
    try {
      split(bytes, dialect, bufferBytes);
    } catch (DamagedFileException | BadRecordException refused) {
      assertThat(refused).hasMessageContaining(";");
    }
    List<String> values = List.of(new String(bytes, UTF_8).split("\\|", 20));
    String padding = dialect.trims ? " " : "";
    String line =
        values.stream()
            .map(
                value ->
                    escapes == Dialect.Escapes.NONE
                        ? value.replace("\"", "\"\"")
                        : value.replaceAll(quoted ? "[\\\\\"]" : "[\\\\,\r\n \t]", "\\\\$0"))
            .map(value -> padding + (quoted ? '"' + value + '"' : value) + padding)
            .collect(joining(",", "", "\n"));
    assertThat(split((line + line).getBytes(UTF_8), dialect, bufferBytes))
        .containsExactly(values, values);
  }

  private static List<List<String>> split(byte[] bytes, Dialect dialect, int bufferBytes)
      throws IOException, BadRecordException {
    List<List<String>> records = new ArrayList<>();
    Fields fields = new Fields(null);
    try (RecordFramer framer = new RecordFramer(new ByteArrayInputStream(bytes), 0, bufferBytes)) {
      framer.use(dialect, UTF_8);
      for (; framer.frame() && !framer.hasTextAfterQuote(); framer.advance()) {
        dialect.splitter().split(new RecordDecoder(UTF_8).decode(framer.bytes()), fields);
        records.add(IntStream.range(0, fields.count()).mapToObj(fields::text).collect(toList()));
      }
    }
    return records;
  }

  /** What stays of a text is all its lines but the last ones. */
  @FuzzTest(maxDuration = "30s")
  void footers(FuzzedDataProvider data) throws IOException {
    int footer = data.consumeInt(1, 3);
    String text = data.consumeRemainingAsAsciiString();
    List<String> lines = text.replaceFirst("[ \t\r\n\032]++\\z", "").lines().collect(toList());
    try (InputStream in =
        new WithoutFooter(new ByteArrayInputStream(text.getBytes(UTF_8)), footer)) {
      assertThat(new String(in.readAllBytes(), UTF_8).lines())
          .containsExactlyElementsOf(lines.subList(0, Math.max(0, lines.size() - footer)));
    }
  }
}
