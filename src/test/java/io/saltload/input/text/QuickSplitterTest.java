package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuickSplitterTest {
  private static final List<String> PLAIN =
      List.of("", "a", "12", " ", "NA", "é", "\"\"", "\"x,y\"", "\"NA\"");
  private static final List<String> ODD = List.of("\"", "\\", "\\N", "\r", "\n", "\0", ",");

  @Test
  void takesARecordOnlyAsTheParserWould() throws IOException, BadRecordException {
    Random random = new Random(1);
    int taken = 0;
    for (int round = 0; round < 20_000; round++) {
      Dialect.Escapes[] escapes = Dialect.Escapes.values();
      Dialect dialect =
          new Dialect(
              ',',
              random.nextBoolean(),
              random.nextBoolean() ? Dialect.Escapes.NONE : escapes[random.nextInt(escapes.length)],
              false);
      int values = 1 + random.nextInt(4);
      Optional<QuickSplitter> quick = QuickSplitter.of(dialect, values);
      String text = "first\n" + line(random, values) + line(random, values);
      Fields found = new Fields("NA");
      Fields expected = new Fields("NA");
      int bufferBytes = 1 + random.nextInt(64);
      try (RecordFramer ours = afterFirstLine(text, dialect, bufferBytes);
          RecordFramer general = afterFirstLine(text, dialect, bufferBytes)) {
        if (quick.isPresent() && quick.get().split(ours, found)) {
          taken++;
          assertThat(general.frame() && !general.hasTextAfterQuote()).as(text).isTrue();
          dialect.splitter().split(new RecordDecoder(UTF_8).decode(general.bytes()), expected);
          assertThat(textsOf(found)).as(text).isEqualTo(textsOf(expected));
          assertThat(ours.lines()).as(text).isEqualTo(general.lines());
          ours.advance();
          general.advance();
          assertThat(ours.offset()).as(text).isEqualTo(general.offset());
        }
      }
    }
    assertThat(taken).isGreaterThan(2000);
  }

  private static String line(Random random, int values) {
    return IntStream.range(0, values)
            .mapToObj(
                value ->
                    pick(random, PLAIN)
                        + (random.nextInt(6) == 0 ? pick(random, ODD) + pick(random, PLAIN) : ""))
            .collect(joining(","))
        + pick(random, List.of("\n", "\r\n", "\r"));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The quick splitter sees only what an earlier record has brought into the buffer. */
  private static RecordFramer afterFirstLine(String text, Dialect dialect, int bufferBytes)
      throws IOException {
    RecordFramer framer =
        new RecordFramer(new ByteArrayInputStream(text.getBytes(UTF_8)), 0, bufferBytes);
    framer.use(dialect, UTF_8);
    framer.frame();
    framer.advance();
    return framer;
  }

  private static List<String> textsOf(Fields fields) {
    return IntStream.range(0, fields.count())
        .mapToObj(i -> fields.isNull(i) ? "null" : "=" + fields.text(i))
        .collect(toList());
  }
}
