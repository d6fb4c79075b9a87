package io.saltload.source.text;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.Printable;
import io.saltload.source.BadRecordException;
import io.saltload.source.DamagedFileException;
import io.saltload.source.Fields;
import io.saltload.source.FileHead;
import io.saltload.source.Format;
import io.saltload.source.InputOptions;
import io.saltload.source.Limits;
import io.saltload.source.Names;
import io.saltload.source.SourceFile;
import io.saltload.source.SourceOpener;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;

/** Reads the top of one file: its format, its delimiter, and the header below any title lines. */
public final class HeaderFinder {
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t|]*");
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
  private static final Pattern JSON_START = Pattern.compile("\\s*+\\{\\s*+\"");
  private static final char HIVE_DELIMITER = 1;

  private final SourceOpener opener;
  private final InputOptions options;
  private final SourceFile file;
  private final RecordDecoder decoder;
  private final Charset charset;
  private String delimiters;
  private long lines;
  private int titles;

  private HeaderFinder(SourceOpener opener, InputOptions options, SourceFile file) {
    this.opener = opener;
    this.options = options;
    this.file = file;
    charset = opener.streamCharset();
    decoder = new RecordDecoder(charset);
    boolean tabFirst = options.format == Format.TSV || opener.plainName(file).endsWith(".tsv");
    delimiters =
        options.delimiter != null
            ? options.delimiter.toString()
            : (tabFirst ? "\t,;|" : ",\t;|") + HIVE_DELIMITER;
  }

  /** Returns the file's head, or null if the file holds nothing but blank lines. */
  public static @Nullable FileHead find(SourceOpener opener, InputOptions options, SourceFile file)
      throws IOException {
    if (file.length == 0 && !opener.isCompressed(file)) {
      return null;
    }
    HeaderFinder finder = new HeaderFinder(opener, options, file);
    try (RecordFramer framer = new RecordFramer(opener.open(file, 0), 0, 4096)) {
      return finder.find(framer);
    } catch (DamagedFileException damage) {
      throw damage.at(file.shownPath() + ":" + (finder.lines + 1));
    }
  }

  private @Nullable FileHead find(RecordFramer framer) throws IOException {
    if (framer.skip(ByteOrderMark.UTF_8.getBytes()) && !charset.equals(UTF_8)) {
      throw badOptions(
          "%s starts with UTF-8's byte-order mark, so it is not %s; leave out --encoding",
          file.shownPath(), charset);
    }
    String firstLine = null;
    for (;
        framer.frameLine() && lines <= (long) options.skipLines + Limits.LINES_ABOVE_HEADER;
        lines++) {
      if (lines >= options.skipLines && !framer.isBlank()) {
        // Lenient, as a title need not decode; a header and records are decoded strictly.
        String line = charset.decode(framer.bytes()).toString();
        Matcher separator = SEPARATOR_LINE.matcher(line);
        if (separator.matches() && separator.group(1).charAt(0) != '"') {
          delimiters = options.delimiter == null ? separator.group(1).substring(0, 1) : delimiters;
        } else {
          FileHead found =
              firstLine == null && isJson(line) ? jsonLines(framer, line) : delimited(framer);
          if (found != null) {
            return found;
          }
          firstLine = firstLine == null ? line : firstLine;
          titles++;
          framer.frameLine();
        }
      }
      framer.advance();
    }
    if (firstLine == null && !framer.frameLine()) {
      return null;
    }
    throw noHeader(firstLine == null ? "" : firstLine);
  }

  private boolean isJson(String firstLine) {
    if (options.format != null) {
      return options.format == Format.JSONL;
    }
    return options.delimiter == null
        && options.fieldNames.isEmpty()
        && (JSON_NAME.matcher(opener.plainName(file)).matches()
            || JSON_START.matcher(firstLine).lookingAt());
  }

  private FileHead jsonLines(RecordFramer framer, String firstLine) {
    if (firstLine.indexOf(0) >= 0) {
      throw noHeader(firstLine);
    }
    if (firstLine.strip().startsWith("[") || firstLine.strip().equals("{")) {
      throw badOptions(
          "%s is a JSON array or an indented document, not JSON Lines; write one object a line, for"
              + " example with jq -c",
          file.shownPath());
    }
    return new FileHead(new JsonLinesSource(), framer.offset(), lines, 0);
  }

  /** Returns the head if the header, or with --field-names the first record, starts here. */
  private @Nullable FileHead delimited(RecordFramer framer) throws IOException {
    boolean headerless = !options.fieldNames.isEmpty();
    DelimitedSource best = null;
    for (int i = 0; i < delimiters.length(); i++) {
      DelimitedSource candidate = read(framer, delimiters.charAt(i));
      if (headerless && candidate.names.size() == options.fieldNames.size()) {
        best = candidate;
        break;
      }
      boolean fits = headerless || Names.findAll(candidate.names, options.timeColumns) != null;
      if (fits && (best == null || candidate.names.size() > best.names.size())) {
        best = candidate;
      }
    }
    if (best == null) {
      return null;
    }
    if (headerless) {
      return new FileHead(
          checked(new DelimitedSource(best.dialect, options.fieldNames)),
          framer.offset(),
          lines,
          0);
    }
    framer.use(best.dialect, charset);
    framer.frame();
    try {
      decoder.decode(framer.bytes());
    } catch (BadRecordException reject) {
      throw new DamagedFileException(reject.explanation());
    }
    framer.advance();
    return new FileHead(checked(best), framer.offset(), lines + framer.lines(), titles);
  }

  /**
   * Returns a source named by the fields that this delimiter gives; none if its quotes do not pair.
   */
  private DelimitedSource read(RecordFramer framer, char delimiter) throws IOException {
    // Hive, whose delimiter this is, never quotes.
    boolean quotes = options.quotes != null ? options.quotes : delimiter != HIVE_DELIMITER;
    Dialect dialect = new Dialect(delimiter, quotes);
    DelimitedSource nameless = new DelimitedSource(dialect, List.of());
    framer.use(dialect, charset);
    try {
      framer.frame();
    } catch (DamagedFileException notWithThisDelimiter) {
      return nameless;
    }
    if (framer.hasTextAfterQuote()) {
      return nameless;
    }
    Fields fields = new Fields(null);
    new DelimitedParser(dialect, List.of()).split(charset.decode(framer.bytes()), fields);
    return new DelimitedSource(
        dialect,
        IntStream.range(0, fields.count()).mapToObj(i -> fields.text(i).strip()).collect(toList()));
  }

  private DelimitedSource checked(DelimitedSource source) throws DamagedFileException {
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
        throw badOptions(
            "%s:%d has two columns named %s; rename one, or name all with --field-names and pass"
                + " over the header with --skip-lines",
            file.shownPath(), lines + 1, Printable.quote(name));
      }
    }
    return source;
  }

  private SaltloadException noHeader(String firstLine) {
    if (firstLine.indexOf(0) >= 0 || firstLine.indexOf(0xFFFD) >= 0) {
      return badOptions(
          "%s is not %s text: it starts with %s; name its encoding with --encoding, such as UTF-16"
              + " or windows-1252, or export it as CSV",
          file.shownPath(), options.encoding, Printable.quote(firstLine));
    }
    return badOptions(
        "No header in the first 1,000 lines of %s names the time column %s; the file starts with"
            + " %s. Check --time and --delimiter, or pass --field-names if it has no header",
        file.shownPath(), Names.show(options.timeColumns), Printable.quote(firstLine));
  }
}
