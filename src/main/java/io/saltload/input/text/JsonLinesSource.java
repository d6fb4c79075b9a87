package io.saltload.input.text;

import io.saltload.input.record.InputOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
final class JsonLinesSource extends TextSource {
  @Override
  public Optional<List<String>> names() {
    return Optional.empty();
  }

  @Override
  void prepare(RecordFramer framer, Charset charset) {}

  @Override
  FieldParser parser(InputOptions options) {
    return new JsonLineParser();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonLinesSource;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
