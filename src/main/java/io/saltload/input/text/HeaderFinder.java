package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.Magic;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Format;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.time.TimeInference;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;

/** Reads the top of one text file: its format, and the header below any title lines. */
public final class HeaderFinder {
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t|]*");
  private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
  private static final Pattern JSON_START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+\"");

  /** An array, or a first line that leaves its object open. */
  private static final Pattern DOCUMENT_START =
      Pattern.compile("\\s*+(\\[|\\{([^\\r\\n]*[{\\[,:])?[ \\t]*+[\\r\\n])");

  /** What most of the spellings that need a pattern have. */
  private static final Pattern DIGITS_OF_A_TIME = Pattern.compile("^\\s*+\\d{4}|\\d:\\d\\d");

  private static final int PEEKED_BYTES = 2048;
  private static final int KEPT_TITLE_CHARS = 8 << 20;

  private final SourceOpener opener;
  private final InputOptions options;
  private final SourceFile file;
  private final Charset charset;
  private final DelimitedHeader header;
  private String delimiters;
  private long lines;
  private boolean mayHoldRecords;
  private int titles;
  private @Nullable String firstTitle;

  /** The lines above the header, up to some megabytes. */
  private final List<String> above = new ArrayList<>();

  private long charsAbove;

  /** The options that read a header whose names are set apart by spaces, if one has been seen. */
  private String spacedRemedy = "";

  private HeaderFinder(SourceOpener opener, SourceFile file, List<String> landmarks) {
    this.opener = opener;
    this.file = file;
    options = opener.options;
    charset = opener.streamCharset();
    header = new DelimitedHeader(opener, file, landmarks);
    boolean tabFirst = options.format == Format.TSV || opener.plainName(file).endsWith(".tsv");
    delimiters =
        options.delimiter != null
            ? options.delimiter.toString()
            : options.statedDelimiter().map(String::valueOf).orElse("")
                + (tabFirst ? "\t,;|" : ",\t;|")
                + InputOptions.HIVE_DELIMITER;
  }

  /** Returns the file's head, or null if the file holds nothing but blank lines. */
  public static @Nullable InputHead find(SourceOpener opener, SourceFile file) throws IOException {
    if (file.length == 0 && !opener.isCompressed(file)) {
      return null;
    }
    List<String> all = opener.options.landmarks();
    List<String> notInFolders =
        all.stream().filter(name -> !opener.foldersOf(file).containsKey(name)).collect(toList());
    try {
      return find(opener, file, all);
    } catch (SaltloadException noHeaderNamesAll) {
      if (notInFolders.equals(all)) {
        throw noHeaderNamesAll;
      }
      return find(opener, file, notInFolders);
    }
  }

  private static @Nullable InputHead find(
      SourceOpener opener, SourceFile file, List<String> landmarks) throws IOException {
    HeaderFinder finder = new HeaderFinder(opener, file, landmarks);
    try (RecordFramer framer = new RecordFramer(WithoutFooter.open(opener, file, 0), 0, 4096)) {
      return finder.find(framer);
    } catch (DamagedFileException damage) {
      throw (finder.mayHoldRecords && String.valueOf(damage.getMessage()).contains("8 MiB")
              ? new DamagedFileException(JsonDocumentReader.TOO_LARGE)
              : damage)
          .at(file.shownName() + ":" + (finder.lines + 1));
    }
  }

  private @Nullable InputHead find(RecordFramer framer) throws IOException {
    requireText(framer);

    for (; titles <= Limits.LINES_ABOVE_HEADER; lines++) {
      // Before a line is framed, since a whole array may stand on one.
      if (firstTitle == null
          && lines >= options.skipLines
          && framer.mayOpenJson()
          && isJsonDocument(framer)) {
        return head(JsonSource.DOCUMENT, framer.offset());
      }
      if (!framer.frameLine()) {
        break;
      }
      if (lines >= options.skipLines && framer.byteAt(0) == '#') {
        DelimitedSource log =
            header.inDirective(framer, charset.decode(framer.bytes()).toString(), lines + 1);
        if (log != null) {
          titles = 0;
          lines++;
          framer.advance();
          return head(log, framer.offset());
        }
      }
      if (lines >= options.skipLines && !framer.isBlank() && !framer.isComment(options, charset)) {
        // Lenient, as a title need not decode; a header and records are decoded strictly.
        String line = charset.decode(framer.bytes()).toString();
        Matcher separator = SEPARATOR_LINE.matcher(line);
        if (separator.matches() && separator.group(1).charAt(0) != '"') {
          delimiters = options.delimiter == null ? separator.group(1).substring(0, 1) : delimiters;
        } else {
          InputHead found = headAt(framer, line);
          if (found != null) {
            return found;
          }

          noteTitle(line);
          framer.frameLine();
        }
      }
      framer.advance();
    }
    if (firstTitle == null && !framer.frameLine()) {
      return null;
    }
    throw noHeader(firstTitle == null ? "" : firstTitle);
  }

  private void noteTitle(String line) {
    titles++;
    firstTitle = firstTitle == null ? line : firstTitle;
    if (charsAbove < KEPT_TITLE_CHARS) {
      above.add(line);
    }
    charsAbove += line.length();
    if (line.length() < PEEKED_BYTES) {
      List<String> words = List.of(line.strip().split(" +", -1));
      if (spacedRemedy.isEmpty()
          && words.size() > 1
          && Names.findAll(words, options.landmarks()) != null) {
        spacedRemedy =
            !line.strip().contains("  ")
                ? "--delimiter ' '"
                : "--skip-lines "
                    + (lines + 1)
                    + " --line-pattern '"
                    + words.stream()
                        .map(word -> "(?<" + word.replaceAll("[^a-zA-Z0-9]", "") + ">\\S+)")
                        .collect(joining(" +", " *", " *'"));
      }
    }
  }

  /**
   * Records that were put before a header must not pass for its titles. Amid titles, only a full
   * line with a true time is one.
   */
  private void requireNoRecord(String title, boolean isOutermost, DelimitedSource source) {
    String delimiter = String.valueOf(source.dialect.delimiter);
    String[] values =
        DelimitedHeader.QUOTED
            .matcher(title)
            .replaceAll(
                quoted ->
                    Matcher.quoteReplacement(
                        quoted.group().replace(delimiter, "").replace("\"", "")))
            .split(Pattern.quote(delimiter), -1);
    int time =
        options.landmarks().isEmpty() ? -1 : Names.find(source.names, options.landmarks().get(0));
    if (time >= 0
        && values.length > 1
        && values.length == source.names.size()
        && (TimeInference.looksLikeTime(values[time])
            ? isOutermost || Arrays.stream(values).noneMatch(String::isBlank)
            : isOutermost
                && (options.timeColumns.isEmpty() || DIGITS_OF_A_TIME.matcher(values[time]).find()))
        && Arrays.stream(values).filter(value -> !value.isBlank()).count() > 1) {
      throw SaltloadException.badOptions(
          "%s has %s above its header, which looks like a record; move the header up, or pass"
              + " --skip-lines %d if it is a title",
          file.shownName(), Printable.quote(title), lines);
    }
  }

  private void requireText(RecordFramer framer) throws IOException {
    Optional<Magic> magic = Magic.of(framer.peek(Magic.LENGTH));
    if (magic.isPresent()) {
      throw SaltloadException.badOptions(
          "%s is not text: it is %s", file.shownName(), magic.get().advice);
    }
    if (framer.skip(ByteOrderMark.UTF_8.getBytes()) && !charset.equals(UTF_8)) {
      throw SaltloadException.badOptions(
          "%s starts with UTF-8's byte-order mark, so it is not %s; leave out --encoding",
          file.shownName(), charset);
    }
  }

  private boolean isJsonDocument(RecordFramer framer) throws IOException {
    String start = new String(framer.peek(PEEKED_BYTES), charset);
    if (options.records != null && isJson(start)) {
      return start.indexOf(0) < 0 && !start.isBlank();
    }
    mayHoldRecords = isJson(start);
    if (!isJson(start)
        || start.isBlank()
        || !(options.format == Format.JSON
            ? start.strip().matches("(?s)[{\\[].*")
            : DOCUMENT_START.matcher(start).lookingAt())) {
      return false;
    }
    if (options.format == Format.JSONL && start.strip().matches("(?s)(\\[|\\{\\s*\\R).*")) {
      throw SaltloadException.badOptions(
          "%s is a JSON array or an indented document, not JSON Lines; pass --format json",
          file.shownName());
    }
    return options.format != Format.JSONL && start.indexOf(0) < 0;
  }

  private boolean isJson(String start) {
    if (options.format != null) {
      return options.format != Format.CSV && options.format != Format.TSV;
    }
    return options.delimiter == null
        && options.fieldNames.isEmpty()
        && options.linePattern == null
        && (options.records != null
            || JSON_NAME.matcher(opener.plainName(file)).matches()
            || JSON_START.matcher(start).lookingAt());
  }

  private @Nullable InputHead headAt(RecordFramer framer, String line) throws IOException {
    if (options.linePattern != null || (firstTitle == null && isJson(line))) {
      if (line.indexOf(0) >= 0) {
        throw noHeader(line);
      }
      return head(
          options.linePattern != null ? new PatternSource(options.linePattern) : JsonSource.LINES,
          framer.offset());
    }
    DelimitedSource source = header.at(framer, delimiters, lines + 1);
    if (source == null) {
      return null;
    }
    if (options.fieldNames.isEmpty()) {
      for (int i = 0; i < above.size(); i++) {
        requireNoRecord(above.get(i), i == 0 || i == above.size() - 1, source);
      }
      lines += framer.lines();
      framer.advance();
    }
    for (int left = options.skipAfterHeader; left > 0 && framer.frameLine(); left--, lines++) {
      framer.advance();
    }
    long offset = framer.offset();
    try {
      return head(header.allowingForTrailingDelimiter(framer, source), offset);
    } catch (DamagedFileException reportedByTheBuild) {
      return head(source, offset);
    }
  }

  private InputHead head(RecordSource source, long offset) {
    return new InputHead(source, offset, lines, titles, opener.textBytesOf(file));
  }

  private SaltloadException noHeader(String firstLine) {
    if (firstLine.indexOf(0) >= 0 || firstLine.indexOf(0xFFFD) >= 0) {
      return SaltloadException.badOptions(
          "%s is not text, or not in %s: it starts with %s. If it is text, name its encoding with"
              + " --encoding, such as UTF-16 or windows-1252; otherwise export it as CSV or"
              + " Parquet",
          file.shownName(), options.encoding, Printable.quote(firstLine));
    }
    if (!spacedRemedy.isEmpty()) {
      return SaltloadException.badOptions(
          "The header of %s has spaces between its names; pass %s", file.shownName(), spacedRemedy);
    }
    return SaltloadException.badOptions(
        "No header in the first 1,000 lines of %s names the %s column %s; the file starts with"
            + " %s. Check %s and --delimiter; pass --field-names if it has no header, or"
            + " --line-pattern if it is a log",
        file.shownName(),
        options.timeColumns.isEmpty() ? "key" : "time",
        Names.show(options.landmarks()),
        Printable.quote(firstLine),
        options.timeColumns.isEmpty() ? "--key-template" : "--time");
  }
}
