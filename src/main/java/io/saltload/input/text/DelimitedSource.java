package io.saltload.input.text;

import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Delimited records under one list of names. */
final class DelimitedSource implements TextSource {
  final Dialect dialect;

  /** The trimmed column names. */
  final List<String> names;

  /** The lines down to the header's last, which a message may advise to skip. */
  final long headerLines;

  DelimitedSource(Dialect dialect, List<String> names, long headerLines) {
    this.headerLines = headerLines;
    this.dialect = dialect;
    this.names = List.copyOf(names);
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.of(names);
  }

  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) throws IOException {
    return new TextSliceReader(opener, slice, dialect, new DelimitedParser(this, opener.options));
  }

  @Override
  public boolean mayPadValues() {
    return !dialect.trims;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DelimitedSource
        && dialect.equals(((DelimitedSource) other).dialect)
        && names.equals(((DelimitedSource) other).names)
        && headerLines == ((DelimitedSource) other).headerLines;
  }

  @Override
  public int hashCode() {
    return Objects.hash(dialect, names);
  }
}
