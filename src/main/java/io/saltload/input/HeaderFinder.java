package io.saltload.input;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.key.ByteText;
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

  /** Returns the file's preamble, or null if the file holds nothing but blank lines. */
  public static @Nullable Preamble find(SourceOpener opener, InputOptions options, SourceFile file)
      throws IOException {
    if (file.length == 0 && !opener.isCompressed(file)) {
      return null;
    }
    HeaderFinder finder = new HeaderFinder(opener, options, file);
    try (RecordFramer framer = new RecordFramer(opener.open(file, 0), 0, 4096)) {
      return finder.find(framer);
    } catch (Damage damage) {
      throw damage.at(file, finder.lines + 1);
    }
  }

  private @Nullable Preamble find(RecordFramer framer) throws IOException {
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
          Preamble found =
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

  private Preamble jsonLines(RecordFramer framer, String firstLine) {
    if (firstLine.indexOf(0) >= 0) {
      throw noHeader(firstLine);
    }
    if (firstLine.strip().startsWith("[") || firstLine.strip().equals("{")) {
      throw badOptions(
          "%s is a JSON array or an indented document, not JSON Lines; write one object a line, for"
              + " example with jq -c",
          file.shownPath());
    }
    return new Preamble(Dialect.JSON_LINES, framer.offset(), lines, 0);
  }

  /** Returns the preamble if the header, or with --field-names the first record, starts here. */
  private @Nullable Preamble delimited(RecordFramer framer) throws IOException {
    boolean headerless = !options.fieldNames.isEmpty();
    Dialect best = null;
    for (int i = 0; i < delimiters.length(); i++) {
      Dialect candidate = read(framer, delimiters.charAt(i));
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
      return new Preamble(checked(best.withNames(options.fieldNames)), framer.offset(), lines, 0);
    }
    framer.use(best, charset);
    framer.frame();
    try {
      decoder.decode(framer.bytes());
    } catch (Reject reject) {
      throw new Damage(reject.explanation());
    }
    framer.advance();
    return new Preamble(checked(best), framer.offset(), lines + framer.lines(), titles);
  }

  /**
   * Returns a dialect named by the fields that this delimiter gives; none if its quotes do not
   * pair.
   */
  private Dialect read(RecordFramer framer, char delimiter) throws IOException {
    // Hive, whose delimiter this is, never quotes.
    boolean quotes = options.quotes != null ? options.quotes : delimiter != HIVE_DELIMITER;
    Dialect dialect = new Dialect(false, delimiter, quotes, List.of());
    framer.use(dialect, charset);
    try {
      framer.frame();
    } catch (Damage notWithThisDelimiter) {
      return dialect;
    }
    if (framer.hasTextAfterQuote()) {
      return dialect;
    }
    Fields fields = new Fields(null);
    new DelimitedParser(dialect).split(charset.decode(framer.bytes()), fields);
    return dialect.withNames(
        IntStream.range(0, fields.count()).mapToObj(i -> fields.text(i).strip()).collect(toList()));
  }

  private Dialect checked(Dialect dialect) throws Damage {
    if (dialect.names.size() > Limits.COLUMNS) {
      throw new Damage("the header is over the limit of 10,000 columns; check --delimiter");
    }
    Set<String> seen = new HashSet<>();
    for (String name : dialect.names) {
      if (name.length() > Limits.NAME_CHARS) {
        throw new Damage(
            "the name "
                + ByteText.quote(name)
                + " is over the limit of 4,096 characters; shorten it");
      }
      if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw badOptions(
            "%s:%d has two columns named %s; rename one, or name all with --field-names and pass"
                + " over the header with --skip-lines",
            file.shownPath(), lines + 1, ByteText.quote(name));
      }
    }
    return dialect;
  }

  private SaltloadException noHeader(String firstLine) {
    if (firstLine.indexOf(0) >= 0 || firstLine.indexOf(0xFFFD) >= 0) {
      return badOptions(
          "%s is not %s text: it starts with %s; name its encoding with --encoding, such as UTF-16"
              + " or windows-1252, or export it as CSV",
          file.shownPath(), options.encoding, ByteText.quote(firstLine));
    }
    return badOptions(
        "No header in the first 1,000 lines of %s names the time column %s; the file starts with"
            + " %s. Check --time and --delimiter, or pass --field-names if it has no header",
        file.shownPath(), Names.show(options.timeColumns), ByteText.quote(firstLine));
  }
}
