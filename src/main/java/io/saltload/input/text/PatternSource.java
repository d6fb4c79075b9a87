package io.saltload.input.text;

import io.saltload.input.record.GuardedPattern;
import io.saltload.input.record.InputOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lines that a regular expression cuts into columns. */
final class PatternSource extends TextSource {
  private final String regex;

  PatternSource(String regex) {
    this.regex = regex;
  }

  private GuardedPattern pattern() {
    return new GuardedPattern("--line-pattern", regex);
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(pattern().names);
  }

  @Override
  void prepare(RecordFramer framer, Charset charset) {}

  @Override
  FieldParser parser(InputOptions options) {
    GuardedPattern pattern = pattern();
    return (record, lines, fields) -> {
      fields.clear();
      pattern.addTo(fields, record);
      fields.name(pattern.names);
      return true;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PatternSource && regex.equals(((PatternSource) other).regex);
  }

  @Override
  public int hashCode() {
    return regex.hashCode();
  }
}
