package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import io.saltload.input.source.Backslashes;
import io.saltload.input.time.TimeInference;
import io.saltload.internal.Printable;
import java.nio.CharBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses delimited records, and checks each against the header. */
final class DelimitedParser implements FieldParser {
  private static final Pattern NUMBER = Pattern.compile("[+-]?[\\d.]+");

  private static final Pattern FIELDS = Pattern.compile("(?i)#fields:?\\s(.*\\S.*)");

  /** A field that starts with a drive's letter, or a backslash before what no database escapes. */
  private static final Pattern NO_ESCAPE =
      Pattern.compile("(^|\\t)[A-Za-z]:\\\\|\\\\[^tnrbfvxZN0-7\\t\"']");

  private final Dialect dialect;
  private final InputOptions options;
  private final FieldSplitter splitter;
  private final List<String> names;
  private final @Nullable QuickSplitter quick;
  private final RecordDecoder utf8 = new RecordDecoder(UTF_8);
  private final int namedColumns;
  private final long headerLines;

  /** Where a record has its time, or -1 if only a folder does. */
  private final int timeField;

  DelimitedParser(DelimitedSource source, InputOptions options) {
    dialect = source.dialect;
    names = source.names;
    headerLines = source.headerLines;
    this.options = options;
    splitter = dialect.splitter();
    namedColumns = named(names).size();
    timeField =
        options.timeColumns.stream()
            .mapToInt(name -> Names.find(names, name))
            .filter(at -> at >= 0)
            .findFirst()
            .orElse(-1);
    quick = QuickSplitter.of(dialect, names.size()).orElse(null);
  }

  private static List<String> named(List<String> names) {
    int count = names.size();
    while (count > 0 && names.get(count - 1).isEmpty()) {
      count--;
    }
    return names.subList(0, count);
  }

  @Override
  public boolean parse(CharBuffer record, int lines, Fields fields)
      throws BadRecordException, DamagedFileException {
    if (dialect.escapes == Dialect.Escapes.POSTGRES && "\\.".contentEquals(record)) {
      return false;
    }
    splitter.split(record, fields);
    if (fields.count() > Limits.COLUMNS) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          "the record is over the limit of 10,000 columns; check --delimiter");
    }
    if (fields.isBlank() || (mayBeHeader(fields) && isThisHeader(record, fields))) {
      return false;
    }
    if (lines > 1 && options.quotes == null && dialect.escapes == Dialect.Escapes.NONE) {
      requireNoRecordsInside(record.rewind().toString());
    }
    if (fields.count() < namedColumns || fields.count() > names.size()) {
      throw new BadRecordException(
          BadRecordException.Reason.FIELD_COUNT,
          "expected "
              + names.size()
              + " fields but found "
              + fields.count()
              + " in "
              + Printable.quote(record.rewind().toString())
              + (fields.count() < namedColumns
                  ? "; add the missing fields"
                  : "; remove the extra delimiter, or quote the value that holds it"));
    }
    while (fields.count() < names.size()) {
      fields.addNull();
    }
    fields.name(names);
    return true;
  }

  @Override
  public boolean parseQuickly(RecordFramer framer, Fields fields) {
    if (quick == null
        || !quick.split(framer, fields)
        || mayBeHeader(fields)
        || !(quick.isAscii || isUtf8(framer))) {
      return false;
    }
    fields.name(names);
    return true;
  }

  private boolean isUtf8(RecordFramer framer) {
    try {
      return options.encoding.equals(UTF_8.name()) && utf8.decode(framer.bytes()).hasRemaining();
    } catch (BadRecordException leftToTheParser) {
      return false;
    }
  }

  /**
   * A quick look, as it is taken at every record: a name does not start with a digit, and most
   * times do.
   */
  private boolean mayBeHeader(Fields fields) {
    if (timeField < 0) {
      return Names.find(names, fields.text(0).replace("\uFEFF", "").strip()) >= 0;
    }
    return timeField >= fields.count()
        || fields.length(timeField) == 0
        || !Character.isDigit(fields.bytes()[fields.starts()[timeField]]);
  }

  /** Every way of writing a time has a digit. */
  private boolean hasTime(Fields fields) {
    if (timeField < 0 || timeField >= fields.count()) {
      return timeField < 0;
    }
    for (int i = fields.starts()[timeField]; i < fields.ends()[timeField]; i++) {
      if (fields.bytes()[i] >= '0' && fields.bytes()[i] <= '9') {
        return true;
      }
    }
    return false;
  }

  /** Another table's values must not be stored under this one's names. */
  private boolean isThisHeader(CharBuffer record, Fields fields) throws DamagedFileException {
    List<String> found =
        named(
            IntStream.range(0, fields.count())
                .mapToObj(i -> fields.text(i).replaceAll("^\uFEFF\"(.*)\"$|^\uFEFF", "$1").strip())
                .collect(toList()));
    if (String.join("\n", found).equalsIgnoreCase(String.join("\n", named(names)))) {
      return true;
    }
    boolean namesTime = timeField >= 0 && Names.find(found, names.get(timeField)) >= 0;
    boolean sharesNames =
        found.stream()
                .filter(name -> !name.isEmpty() && Names.find(names, name) >= 0)
                .distinct()
                .count()
            > 1;
    boolean timeIsName =
        timeField < 0
            || timeField >= found.size()
            || !hasTime(fields)
            || found.get(timeField).matches("\\p{L}\\w*");
    boolean isHeader =
        found.size() > 1
            && !found.get(0).startsWith("#")
            && found.stream().noneMatch(name -> NUMBER.matcher(name).matches())
            && timeIsName
            && (namesTime || sharesNames);
    if (isHeader) {
      throw new DamagedFileException(
          "a second table begins here, headed "
              + Printable.quote(record.rewind().toString())
              + "; put each table in a file of its own"
              + commentHint(""));
    }
    return false;
  }

  /** A stray quote that a later one closes would swallow the records between them. */
  private void requireNoRecordsInside(String record) throws DamagedFileException {
    List<String[]> lines =
        record
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> line.split(Pattern.quote(String.valueOf(dialect.delimiter)), -1))
            .collect(toList());
    boolean whole =
        lines.size() > 1
            && lines.stream()
                .allMatch(
                    line ->
                        line.length >= namedColumns
                            && line.length <= names.size()
                            && line.length > timeField)
            && (timeField < 0
                || lines.stream()
                        .map(
                            line ->
                                line[timeField]
                                    .replace("\"", "")
                                    .replaceAll("\\d[\\d.]*", "0")
                                    .replaceAll("\\p{L}+", "a"))
                        .distinct()
                        .count()
                    == 1);
    if (whole) {
      throw new DamagedFileException(
          "a quote opens here, and the "
              + (lines.size() - 1)
              + " line(s) until it closes look like whole records; pass --quotes off if they are,"
              + " or --quotes on if they belong to one value");
    }
  }

  @Override
  public String hint(String record, Fields fields, Position position) {
    String comment = commentHint(record);
    if (!comment.isEmpty()) {
      return comment;
    }
    if (!dialect.trims && record.contains(dialect.delimiter + " ") && record.contains(" \"")) {
      return ". If spaces stand around fields, pass --trim";
    }
    if (options.dialect == null
        && (record.contains("\\") || position == Position.AFTER_BACKSLASH)) {
      return ". " + InputOptions.BACKSLASH_HINT;
    }
    if (headerLines > 0
        && position == Position.FIRST
        && fields.count() == names.size() + 1
        && timeField >= 0) {
      // R writes its rows' names first, and gives them no header.
      String listed = names.stream().map(name -> name.replace(",", "\\,")).collect(joining(","));
      return ". If every record has a field that the header does not name, pass --skip-lines "
          + headerLines
          + " --field-names '"
          + (TimeInference.looksLikeTime(fields.text(timeField))
              ? listed + ",_c" + names.size()
              : "_c0," + listed)
          + "'";
    }
    boolean isNoRecord =
        fields.count() > 0 && (!hasTime(fields) || (fields.count() == 1 && namedColumns > 1));
    return !isNoRecord || position == Position.MIDDLE
        ? ""
        : position == Position.FIRST
            ? ". If it is a row of units or dashes, pass --skip-after-header 1"
            : ". If it is a total or a footer, pass --skip-footer with its number of lines";
  }

  /** A comment may also have been taken for the header. */
  private String commentHint(String record) {
    String ofRecord = FieldParser.commentHint(record);
    return options.comment != null
        ? ""
        : ofRecord.isEmpty() ? FieldParser.commentHint(names.get(0)) : ofRecord;
  }

  @Override
  public Backslashes backslashesIn(String record, Fields fields) {
    if (options.dialect != null) {
      return Backslashes.NONE;
    }
    if (options.nullText == null
        && IntStream.range(0, fields.count())
            .anyMatch(i -> fields.length(i) == 2 && fields.text(i).equals("\\N"))) {
      return Backslashes.ESCAPES;
    }
    String rest = record.replace("\\\\", "");
    boolean quoted =
        dialect.quotes && (record.startsWith("\"") || record.contains(dialect.delimiter + "\""));
    String mark = Pattern.quote(String.valueOf(dialect.delimiter));
    if (quoted
        && rest.replace("\\\"", "q")
            .replaceAll("(?<=^|" + mark + ")\"\"(?=$|" + mark + ")", "")
            .contains("\"\"")) {
      return Backslashes.PLAIN;
    }
    if (quoted && rest.contains("\\\"")) {
      return Backslashes.ESCAPES;
    }
    if (dialect.delimiter != '\t') {
      // Spark leaves backslashes as they are outside quotes, so here none proves a file plain.
      return rest.length() < record.length() && !NO_ESCAPE.matcher(rest).find()
          ? Backslashes.DOUBTFUL
          : Backslashes.NONE;
    }
    return NO_ESCAPE.matcher(rest).find() && !record.contains(":\\\\")
        ? Backslashes.PLAIN
        : options.nullText != null && !record.replace(options.nullText, "").contains("\\")
            ? Backslashes.NONE
            : Backslashes.DOUBTFUL;
  }

  /**
   * Returns the names in a directive such as IIS, CloudFront and Zeek write; none for another line.
   */
  static List<String> fieldsDirective(String line) {
    Matcher directive = FIELDS.matcher(line);
    return directive.matches() ? List.of(directive.group(1).strip().split("\\s+", -1)) : List.of();
  }

  @Override
  public void passOver(String comment) throws DamagedFileException {
    List<String> others = dialect.hasDirectives ? fieldsDirective(comment) : List.of();
    if (!others.isEmpty() && !others.equals(named(names))) {
      throw new DamagedFileException(
          "other fields begin here, with "
              + Printable.quote(comment)
              + "; put each part in a file of its own");
    }
  }
}
