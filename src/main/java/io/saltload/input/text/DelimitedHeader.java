package io.saltload.input.text;

import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a line as the header of delimited records, with each delimiter that it may have. */
final class DelimitedHeader {
  private static final int RECORDS_LOOKED_AT = 100;
  private static final int PEEKED_BYTES = 16 << 10;
  static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");

  private final InputOptions options;
  private final SourceFile file;
  private final Charset charset;

  /** The names that a header must have. */
  private final List<String> landmarks;

  DelimitedHeader(SourceOpener opener, SourceFile file, List<String> landmarks) {
    options = opener.options;
    this.file = file;
    charset = opener.streamCharset();
    this.landmarks = landmarks;
  }

  /**
   * Returns a source if the header, or with --field-names the first record, starts here. It is then
   * framed.
   */
  @Nullable DelimitedSource at(RecordFramer framer, String delimiters, long line)
      throws IOException {
    boolean headerless = !options.fieldNames.isEmpty();
    DelimitedSource best = null;
    for (int i = 0; i < delimiters.length(); i++) {
      DelimitedSource candidate = read(framer, delimiters.charAt(i), line);
      if (headerless && candidate.names.size() == options.fieldNames.size()) {
        best = candidate;
        break;
      }
      boolean fits =
          headerless
              || (!candidate.names.isEmpty() && Names.findAll(candidate.names, landmarks) != null);
      if (fits && (best == null || candidate.names.size() > best.names.size())) {
        best = candidate;
      }
    }
    if (best == null) {
      return null;
    }
    framer.use(best.dialect, charset);
    if (headerless) {
      return checked(new DelimitedSource(best.dialect, options.fieldNames, 0), line);
    }
    framer.frame();
    try {
      new RecordDecoder(charset).decode(framer.bytes());
    } catch (BadRecordException reject) {
      throw new DamagedFileException(reject.explanation());
    }
    return checked(best, line);
  }

  /**
   * Returns a source named by the fields that this delimiter gives; none if its quotes do not pair.
   */
  private DelimitedSource read(RecordFramer framer, char delimiter, long line) throws IOException {
    Dialect dialect = Dialect.of(options, delimiter);
    if (options.trim == null && isSpaced(framer, delimiter)) {
      dialect = dialect.trimming();
    }
    framer.use(dialect, charset);
    return new DelimitedSource(dialect, values(framer, dialect), line);
  }

  /** Returns whether a space stands at each delimiter of this line, and at one of the next. */
  private boolean isSpaced(RecordFramer framer, char delimiter) throws IOException {
    framer.frameLine();
    List<String> lines =
        new String(framer.peek(framer.bytes().remaining() + PEEKED_BYTES), charset)
            .lines()
            .filter(line -> !line.isBlank())
            .limit(2)
            .collect(toList());
    String mark = Pattern.quote(String.valueOf(delimiter));
    Pattern spaced = Pattern.compile(" " + mark + "|" + mark + " ");
    Pattern bare = Pattern.compile("(?<! )" + mark + "(?! |$)");
    return delimiter != ' '
        && lines.stream().allMatch(spaced.asPredicate())
        && !bare.matcher(QUOTED.matcher(lines.get(0)).replaceAll("q")).find();
  }

  /**
   * Returns a source if this line is a directive that names a log's fields, the time among them.
   */
  @Nullable DelimitedSource inDirective(RecordFramer framer, String text, long line)
      throws IOException {
    List<String> names = DelimitedParser.fieldsDirective(text);
    if (names.isEmpty()
        || Names.findAll(names, landmarks) == null
        || !options.fieldNames.isEmpty()
        || options.linePattern != null) {
      return null;
    }
    String record =
        new String(framer.peek(framer.bytes().remaining() + PEEKED_BYTES), charset)
            .lines()
            .filter(next -> !next.isBlank() && !next.startsWith("#"))
            .findFirst()
            .orElse(text);
    char delimiter = options.statedDelimiter().orElse(record.contains("\t") ? '\t' : ' ');
    return checked(
        new DelimitedSource(Dialect.of(options, delimiter).withDirectives(), names, line), line);
  }

  private List<String> values(RecordFramer framer, Dialect dialect) throws IOException {
    try {
      if (!framer.frame() || framer.hasTextAfterQuote()) {
        return List.of();
      }
    } catch (DamagedFileException notWithThisDelimiter) {
      return List.of();
    }
    Fields fields = new Fields(null);
    dialect.splitter().split(charset.decode(framer.bytes()), fields);
    return IntStream.range(0, fields.count())
        .mapToObj(i -> fields.text(i).strip())
        .collect(toList());
  }

  /**
   * Allows for one more, empty field if every record from here ends in a delimiter. In only some,
   * it would more likely be a value's own, which has shifted the rest.
   */
  DelimitedSource allowingForTrailingDelimiter(RecordFramer framer, DelimitedSource source)
      throws IOException {
    int seen = 0;
    for (; seen < RECORDS_LOOKED_AT && framer.frameLine(); framer.advance()) {
      if (!framer.isBlank() && !framer.isComment(options, charset)) {
        List<String> values = values(framer, source.dialect);
        if (values.size() != source.names.size() + 1
            || !values.get(source.names.size()).isEmpty()) {
          return source;
        }
        seen++;
      }
    }
    return seen == 0
        ? source
        : new DelimitedSource(
            source.dialect,
            Stream.concat(source.names.stream(), Stream.of("")).collect(toList()),
            source.headerLines);
  }

  private DelimitedSource checked(DelimitedSource source, long line) throws DamagedFileException {
    if (source.names.size() > Limits.COLUMNS) {
      throw new DamagedFileException(
          "the header is over the limit of 10,000 columns; check --delimiter");
    }
    Set<String> seen = new HashSet<>();
    for (String name : source.names) {
      if (name.length() > Limits.NAME_CHARS) {
        throw new DamagedFileException(
            "the name "
                + Printable.quote(name)
                + " is over the limit of 4,096 characters; shorten it");
      }
      if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw SaltloadException.badOptions(
            "%s:%d has two columns named %s; rename one, or name all with --field-names and pass"
                + " over the header with --skip-lines",
            file.shownName(), line, Printable.quote(name));
      }
    }
    return source;
  }
}
