package io.saltload.input.text;

import io.saltload.input.record.GuardedPattern;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lines that a regular expression cuts into columns. */
final class PatternSource implements TextSource {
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
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    GuardedPattern pattern = pattern();
    FieldParser parser =
        (record, lines, fields) -> {
          fields.clear();
          pattern.addTo(fields, record);
          fields.name(pattern.names);
          return true;
        };
    return new TextSliceReader(opener, slice, Dialect.LINES, parser);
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
