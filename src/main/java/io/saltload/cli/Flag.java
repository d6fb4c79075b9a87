package io.saltload.cli;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Every option, declared once. Parsing, help and the option reference all come from here. */
enum Flag {
  TABLE("[NS:]TABLE", "The table. A missing namespace is created with it."),
  INPUT(
      "PATH...",
      "Files, folders or globs, on any Hadoop file system. Names that start with _ or . are passed"
          + " over, but not name=value folders. status shows the writes that took them."),
  SOURCE_TABLE(
      "[NS:]TABLE",
      "Load from this table, which is only read. Its layout gives the time and id, unless --time"
          + " and --id name cells."),
  KEY_PATTERN(
      "REGEX",
      "For a source table without a layout: each key must match, and the named groups are"
          + " columns."),
  TIME(
      "COL[,COL]",
      "The time column. Several are joined by a space. Needed unless a key template has no time."),
  ID(
      "COL[,COL]",
      "The columns that tell records at one instant apart. Default: the table's; for a new table, a"
          + " hash of the record."),
  TIME_FORMAT(
      "FORMAT...",
      "iso, year-first, month-name, epoch-seconds, epoch-millis, epoch-micros, epoch-nanos, excel,"
          + " or a pattern such as 'dd/MM/yyyy HH:mm'. Repeat to try several in order. Default:"
          + " chosen from the first records."),
  CENTURY_START(
      "YEAR",
      "The first year that a yy in --time-format can stand for. Default: 2000, unless that gives a"
          + " time years from now."),
  ZONE(
      "ZONE",
      "The zone of times that carry no offset, such as Europe/Paris or -07:00. Default: UTC."),
  DST(
      "earlier|later|in-order",
      "Which instant a local time is when the clocks repeat it. Default: by each id's order in its"
          + " file, where that shows the step back; otherwise a reject."),
  FROM("TIME", "The start of the window, inclusive."),
  TO("TIME", "The end of the window, exclusive."),
  FORMAT(
      "NAME",
      "csv, tsv, jsonl, json, parquet, orc or avro. Default: by each file's first bytes and name."
          + " An export is parquet, the default, or jsonl."),
  DIALECT(
      "NAME",
      "spark, postgres, mysql or hive: the quoting, escapes, delimiter and null that the tool"
          + " writes. plain for none."),
  DELIMITER(
      "CHAR",
      "The field delimiter; \\t and \\u0001 work. Default: comma, semicolon, tab or pipe, by the"
          + " header."),
  QUOTES(
      "on|off",
      "Whether double quotes enclose fields. Default: on, but off with the delimiter \\u0001."),
  ENCODING("NAME", "The input's encoding, such as windows-1252 or UTF-16. Default: UTF-8."),
  FIELD_NAMES("NAME[,NAME]", "The column names of files that have no header."),
  SKIP_LINES("N", "Lines to pass over at the top of each file."),
  SKIP_AFTER_HEADER("N", "Lines to pass over below the header, such as units or dashes."),
  SKIP_FOOTER("N", "Lines to pass over at the end of each file, such as totals."),
  COMMENT("TEXT", "Pass over lines that start with this."),
  TRIM("", "Drop spaces around fields, outside quotes. Default: if the header is spaced so."),
  RECORDS(
      "PATH",
      "The array in a JSON document that holds the records, such as result.rows. Plain fields"
          + " beside it become columns."),
  LINE_PATTERN("REGEX", "Read log lines: each must match, and the named groups are columns."),
  NULL("TEXT", "The text that stands for no value, such as \\N. It clears the stored cell."),
  COLUMNS(
      "COL[,COL]",
      "Only these columns. In a load, COL=[FAMILY:]NAME stores one under another name."),
  SKIP_EMPTY_CELLS("", "Store no cell for an empty field, and leave the one that is there."),
  MAX_REJECTS(
      "N|P%",
      "How many bad records to set aside before the load fails; with --only-new, of each file."
          + " Default: 0."),
  ON_CONFLICT(
      "fail|first|last", "What to do with records that share a key but differ. Default: fail."),
  DUPLICATES(
      "keep|drop",
      "Without --id: whether identical records in one file are separate rows. Default: drop, but"
          + " keep with --line-pattern."),
  REPLACE(
      "",
      "Make the window from --from to --to equal to this input: once it is verified, delete the"
          + " window's older cells."),
  MAX_REMOVED(
      "N|P%",
      "Fail before any row changes if more would be removed. A percentage is of the rows in the"
          + " window."),
  NO_UNDO("", "Save nothing for an undo."),
  ONLY_NEW(
      "",
      "Write only the records that no finished load has taken from these files. A file that cannot"
          + " load holds up no other."),
  ON_CHANGE(
      "replace|add",
      "With --only-new, when a file comes again without some of its records: withdraw them, or"
          + " leave their rows. Default: hold the file."),
  MIN_AGE("DURATION", "Pass over files that changed more recently, such as 5m."),
  STRICT_COLUMNS("", "Refuse a column that no earlier load of the table had."),
  MODE(
      "bulk|put",
      "Commit HFiles, or replay them as Puts for a small load. Default: bulk, but put for a family"
          + " that is encrypted, or replicated without bulk loads."),
  WRITER(
      "rows|hbase",
      "What writes the HFiles: Saltload's writer, a row at a time, or HBase's, which also takes the"
          + " families that the first cannot. Default: rows."),
  VERIFY(
      "full|files",
      "The proof: read every cell back through the region servers, or check the HFiles and that"
          + " HBase took them. Default: full."),
  DRY_RUN("", "Show what would happen, and change nothing."),
  ALLOW_EMPTY(
      "",
      "Exit 0 when there is no file or no record. With --replace, files without a record empty the"
          + " window."),
  ALLOW(
      "NAME[,NAME]",
      "Go on where a message says that this would, such as raw-files for the files of a lake"
          + " table."),
  NO_CREATE("", "Fail if the table does not exist."),
  WORK_DIR(
      "PATH",
      "Where HFiles, receipts, rejects and saved cells go; best on HBase's own HDFS. Default:"
          + " saltload-work in your home there."),
  LOAD_ID("NAME", "The write's name. Default for a load: a hash of its files and options."),
  FORCE("", "Load again, as a new write that overwrites all earlier ones."),
  REPORT("FILE.html", "Write the result as a web page too."),
  METRICS("FILE", "Write the result in Prometheus's text format too, also on failure."),
  BUCKETS("N", "Salt buckets, 1 to 100. Default: the table's; for a new table, 100."),
  KEY_ORDER(
      "time-first|id-first",
      "What a new table's keys start with, after the salt. id-first needs --id. Default:"
          + " time-first."),
  KEY_TEMPLATE(
      "TEMPLATE",
      "Row keys of your own design, such as '{id|md5|first 2}/{id}/{@time|invert}', for a new table"
          + " or another program's. Default: the table's."),
  CELLS(
      "columns|packed",
      "How a new table stores a row: a cell for each column, or one cell of JSON. Default:"
          + " columns."),
  TYPES(
      "COL=TYPE[,COL=TYPE]",
      "Store columns as boolean, int, long, float, double or decimal instead of string. schema"
          + " takes the types from Parquet, ORC or Avro. The table keeps them."),
  REGIONS("N", "Regions of a new table. Default: 10, or more for a large input."),
  SPLITS("KEY[,KEY]", "Region boundaries, in any order; \\xNN stands for a byte."),
  SPLITS_FILE("FILE", "Region boundaries, one a line."),
  SPLIT_ALGORITHM(
      "NAME", "decimal, hex, uniform, or a class that implements HBase's SplitAlgorithm."),
  SPLIT_RANGE("FIRST,LAST", "The range that the algorithm cuts."),
  FAMILY(
      "NAME[:K=V,K=V]...",
      "A column family, with settings of its own such as m:versions=5,ttl=30d. Repeat for more;"
          + " cells go to the first. Default: d."),
  VERSIONS("N", "Versions that a new table keeps. Default: 1."),
  TTL("DURATION", "How long cells live after their load, such as 30d. Default: forever."),
  COMPRESSION(
      "NAME",
      "none, gz, snappy, lz4, zstd, or another that the cluster has. Default: snappy, or gz where"
          + " that is missing."),
  BLOCK_ENCODING("NAME", "none, prefix, diff, fast_diff or row_index_v1. Default: fast_diff."),
  BLOOM("none|row|rowcol", "The bloom filter. Default: row."),
  BLOCK_CACHE("true|false", "Whether reads cache blocks. Default: true."),
  EVERY("1d|1h", "The length of a window or period, in days or hours. Default: 1d."),
  PARALLEL("N", "Windows to load at once. Default: 2."),
  ALLOW_MISSING("", "Let a window have no file or no record, and leave its rows as they are."),
  OLDER_THAN(
      "DURATION", "The age, such as 12h or 30d, of the rows to delete or the writes to clean."),
  KEY("KEY", "A whole row key, as it is printed."),
  AT("TIME", "The row's time."),
  ID_VALUE(
      "VALUE...",
      "The id: one value for each id column. Several ids may follow each other. With --replace,"
          + " only those are replaced."),
  WHERE(
      "COL=VALUE...",
      "The rows with this value in one id column of several. Repeat it for other columns, or for"
          + " other values of the same."),
  LIMIT("N", "The rows in a page, or the writes that status shows. Default for status: 20."),
  AFTER("KEY", "The last key of the page before, as it was printed."),
  REVERSE("", "In the opposite order of keys."),
  LATEST("", "Only the newest row of each id, among those that the other options leave."),
  RAW("", "Read any table in key order."),
  OUTPUT("table|jsonl|csv", "How rows are printed. Default: table, or jsonl with --json."),
  OUT("FOLDER", "Where an export goes, on any Hadoop file system. It must not exist yet."),
  JOB("FILE", "Read options from a properties file, by the same names without dashes. Flags win."),
  JSON("", "Print the result as one line of JSON, last of all, on failure too."),
  VERBOSE("", "Show Hadoop's and HBase's logs."),
  PRINCIPAL("NAME", "The Kerberos principal to log in as, with --keytab."),
  KEYTAB("FILE", "Its keytab. The login is renewed through a long run."),
  HELP("", "Show the options and examples.");

  /** What the value looks like: empty for a switch, and ending in dots if there may be several. */
  final String value;

  final String description;

  Flag(String value, String description) {
    this.value = value;
    this.description = description;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isSwitch() {
    return value.isEmpty();
  }

  boolean repeats() {
    return value.endsWith("...");
  }

  static Optional<Flag> named(String word) {
    return Arrays.stream(values()).filter(flag -> flag.word().equals(word)).findFirst();
  }

  @Override
  public String toString() {
    return "--" + word();
  }
}
