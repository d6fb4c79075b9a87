package io.saltload.input.text;

import io.saltload.input.record.InputOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Delimited records under one list of names. */
final class DelimitedSource extends TextSource {
  final Dialect dialect;

  /** The trimmed column names. */
  final List<String> names;

  DelimitedSource(Dialect dialect, List<String> names) {
    this.dialect = dialect;
    this.names = List.copyOf(names);
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(names);
  }

  @Override
  void prepare(RecordFramer framer, Charset charset) {
    framer.use(dialect, charset);
  }

  @Override
  FieldParser parser(InputOptions options) {
    return new DelimitedParser(dialect, names, options);
  }

  @Override
  public boolean mayPadValues() {
    return !dialect.trims;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DelimitedSource
        && dialect.equals(((DelimitedSource) other).dialect)
        && names.equals(((DelimitedSource) other).names);
  }

  @Override
  public int hashCode() {
    return Objects.hash(dialect, names);
  }
}
