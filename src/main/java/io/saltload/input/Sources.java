package io.saltload.input;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.columnar.ColumnarSource;
import io.saltload.input.columnar.FrameSource;
import io.saltload.input.files.Magic;
import io.saltload.input.files.SourceFile;
import io.saltload.input.frame.ListedFrame;
import io.saltload.input.record.Format;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.table.ListedTable;
import io.saltload.input.table.TableSource;
import io.saltload.input.text.HeaderFinder;
import io.saltload.input.text.ImportTsvSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one place that decides which kind of source an input is. */
final class Sources {
  private Sources() {}

  /** Returns the top of an input, or nothing if it holds nothing. */
  static Optional<InputHead> headOf(SourceOpener opener, Input input) throws IOException {
    if (input instanceof ListedFrame) {
      return Optional.of(FrameSource.headOf((ListedFrame) input));
    }
    return input instanceof ListedTable
        ? Optional.of(TableSource.headOf(opener, (ListedTable) input))
        : headOfFile(opener, (SourceFile) input);
  }

  private static Optional<InputHead> headOfFile(SourceOpener opener, SourceFile file)
      throws IOException {
    if (opener.options.isImportTsv) {
      return ImportTsvSource.headOf(opener, file);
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
    if (found != null && opener.options.records != null) {
      throw badOptions(
          "%s is not JSON, so --records cannot look inside it; load it without that option",
          file.shownName());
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
