package io.saltload.source;

import io.saltload.source.text.HeaderFinder;
import java.io.IOException;
import java.util.Optional;

/** The one place that decides which kind of source a file is. */
final class Sources {
  private Sources() {}

  /** Returns the top of a file, or nothing if the file holds nothing. */
  static Optional<FileHead> headOf(SourceOpener opener, SourceFile file) throws IOException {
    return Optional.ofNullable(HeaderFinder.find(opener, opener.options, file));
  }
}
