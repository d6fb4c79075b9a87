package io.saltload.input;

import io.saltload.input.columnar.ColumnarSource;
import io.saltload.input.table.TableSource;
import io.saltload.input.text.HeaderFinder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one place that decides which kind of source a file is. */
final class Sources {
  private Sources() {}

  /** Returns the top of a file, or nothing if the file holds nothing. */
  static Optional<FileHead> headOf(SourceOpener opener, SourceFile file) throws IOException {
    if (file.table().isPresent()) {
      return Optional.of(TableSource.headOf(opener, file));
    }
    Format stated = opener.options.format;
    Format found = opener.options.isSurelyText() ? null : columnarFormatOf(opener, file);
    // Rejects are JSON Lines, and load with the same options.
    if (found == null
        && stated != null
        && stated.isColumnar()
        && !opener.plainName(file).endsWith(".jsonl")
        && file.length > 0) {
      found = stated;
    }
    return found != null
        ? Optional.of(ColumnarSource.headOf(opener, file, found))
        : Optional.ofNullable(HeaderFinder.find(opener, file));
  }

  /** The suffix counts too, so that a file whose start is damaged is not taken for text. */
  private static @Nullable Format columnarFormatOf(SourceOpener opener, SourceFile file)
      throws IOException {
    byte[] first;
    try (InputStream in = file.path().getFileSystem(opener.conf).open(file.path())) {
      first = in.readNBytes(Magic.LENGTH);
    }
    String magic = Magic.of(first).map(Magic::name).orElse("");

    String name = file.path().getName().toUpperCase(Locale.ROOT);
    return Arrays.stream(Format.values())
        .filter(Format::isColumnar)
        .filter(
            format -> magic.isEmpty() ? name.endsWith("." + format) : magic.equals(format.name()))
        .findFirst()
        .orElse(null);
  }
}
