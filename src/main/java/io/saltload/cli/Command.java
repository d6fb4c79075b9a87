package io.saltload.cli;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Every command: what it does, its options, and examples. */
enum Command {
  LOAD(
      "Load files or a table into a salted, pre-split table and verify them",
      "load --table weather --input /data/weather.csv --time time_hour --id origin",
      "load --job jobs/example.properties --dry-run",
      "load --table users --input users.csv --key-template '{name|md5|first 2}/{name}'",
      "load --table by_station --source-table weather --key-order id-first",
      "load --table weather --input /landing --time time_hour --only-new --min-age 5m",
      "load --table weather --input fixed.csv --time time_hour --replace --from 2024-03-01 --to"
          + " 2024-03-02"),
  BACKFILL(
      "Run one load for each day or hour of a range",
      "backfill --table weather --input '/data/{yyyy-MM-dd}/*.csv' --time time_hour --id origin"
          + " --from 2024-01-01 --to 2024-04-01 --parallel 4"),
  IMPORTTSV(
      "Load as HBase's ImportTsv does, from its own command line: -D options, TABLE and INPUT",
      "importtsv -Dimporttsv.columns=HBASE_ROW_KEY,d:name,d:city users /data/users.tsv",
      "importtsv -Dimporttsv.columns=HBASE_ROW_KEY,d:name -Dimporttsv.bulk.output=/tmp/hfiles users"
          + " /data/users.tsv"),
  DELETE(
      "Delete rows by the time and id in their keys",
      "delete --table weather --older-than 365d",
      "delete --table weather --id-value EWR --from 2013-06-01 --to 2013-07-01 --dry-run"),
  UNDO(
      "Take back a load, a replace or a delete", "undo --table weather --load-id 3f9a1c0e5b7d2a64"),
  CLEAN(
      "Remove the receipts, rejects and saved cells of finished writes",
      "clean --table weather --older-than 7d"),
  VERIFY(
      "Count a table's rows by region, or prove one load again",
      "verify --table weather",
      "verify --table weather --load-id 3f9a1c0e5b7d2a64"),
  STATUS(
      "Show a table's layout and its latest writes, one write in full, or those that took a file",
      "status --table weather",
      "status --table weather --load-id 3f9a1c0e5b7d2a64",
      "status --table weather --input /landing/2013-06-01.csv"),
  CREATE(
      "Create a pre-split table, or show how salts would spread over it",
      "create --table iot:readings --id device --regions 20 --family d:ttl=90d",
      "create --table t --split-algorithm hex --regions 16 --dry-run"),
  LOCATE(
      "Show the region and server of a key",
      "locate --table weather --at 2013-01-01T06:00:00Z --id-value EWR",
      "locate --table t --key 3"),
  GET("Print one row", "get --table weather --at 2013-01-01T06:00:00Z --id-value EWR"),
  SCAN(
      "Print rows in order, over all buckets",
      "scan --table weather --from 2013-06-01 --to 2013-06-02 --id-value JFK",
      "scan --table weather --latest",
      "scan --table weather --limit 100 --after 99-1357020000000-EWR --output csv"),
  COUNT(
      "Count rows by day or hour, and show the periods that have none",
      "count --table weather --from 2013-03-01 --to 2013-04-01 --zone America/New_York",
      "count --table weather --id-value EWR --every 1h --from 2013-03-10 --to 2013-03-11"),
  EXPORT(
      "Write rows to Parquet or JSON Lines files that load again",
      "export --table weather --out /data/weather-2013 --from 2013-01-01 --to 2014-01-01",
      "export --table weather --out ewr --format jsonl --id-value EWR");

  private static final Set<Flag> COMMON = EnumSet.range(Flag.JOB, Flag.HELP);

  /** How a time on the command line is read. */
  private static final Set<Flag> TIMES =
      EnumSet.of(Flag.TIME_FORMAT, Flag.CENTURY_START, Flag.ZONE);

  /** Which rows of a table are meant. */
  static final Set<Flag> ROWS =
      with(TIMES, Flag.TABLE, Flag.BUCKETS, Flag.FROM, Flag.TO, Flag.ID_VALUE, Flag.WHERE);

  /** Which of those rows and columns are read, and in what order. */
  private static final Set<Flag> QUERY =
      with(ROWS, Flag.COLUMNS, Flag.LIMIT, Flag.AFTER, Flag.REVERSE, Flag.LATEST);

  final String summary;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> examples;

  Command(String summary, String... examples) {
    this.summary = summary;
    this.examples = List.of(examples);
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the options that the command takes. Flag declares the common ones last. */
  Set<Flag> flags() {
    return with(ownFlags(), COMMON.toArray(Flag[]::new));
  }

  private Set<Flag> ownFlags() {
    switch (this) {
      case LOAD:
        return with(EnumSet.range(Flag.TABLE, Flag.BLOCK_CACHE), Flag.ID_VALUE, Flag.WHERE);
      case BACKFILL:
        return with(EnumSet.range(Flag.TABLE, Flag.ALLOW_MISSING), Flag.ID_VALUE, Flag.WHERE);
      case IMPORTTSV:
        return EnumSet.of(
            Flag.MODE,
            Flag.VERIFY,
            Flag.WRITER,
            Flag.NO_UNDO,
            Flag.ALLOW,
            Flag.WORK_DIR,
            Flag.METRICS);
      case DELETE:
        return with(
            ROWS,
            Flag.OLDER_THAN,
            Flag.DRY_RUN,
            Flag.WORK_DIR,
            Flag.METRICS,
            Flag.MAX_REMOVED,
            Flag.NO_UNDO,
            Flag.ALLOW);
      case UNDO:
        return EnumSet.of(
            Flag.TABLE,
            Flag.LOAD_ID,
            Flag.DRY_RUN,
            Flag.WORK_DIR,
            Flag.METRICS,
            Flag.BUCKETS,
            Flag.ALLOW);
      case CLEAN:
        return EnumSet.of(
            Flag.TABLE, Flag.OLDER_THAN, Flag.DRY_RUN, Flag.WORK_DIR, Flag.METRICS, Flag.BUCKETS);
      case VERIFY:
        return EnumSet.of(
            Flag.TABLE, Flag.LOAD_ID, Flag.BUCKETS, Flag.WORK_DIR, Flag.REPORT, Flag.METRICS);
      case CREATE:
        return with(
            EnumSet.range(Flag.BUCKETS, Flag.BLOCK_CACHE),
            Flag.TABLE,
            Flag.ID,
            Flag.ZONE,
            Flag.DRY_RUN);
      case LOCATE:
        return with(TIMES, Flag.TABLE, Flag.BUCKETS, Flag.KEY, Flag.AT, Flag.ID_VALUE, Flag.WHERE);
      case GET:
        return with(LOCATE.flags(), Flag.COLUMNS, Flag.OUTPUT);
      case SCAN:
        return with(QUERY, Flag.RAW, Flag.OUTPUT);
      case COUNT:
        return with(ROWS, Flag.EVERY, Flag.WORK_DIR, Flag.METRICS);
      case EXPORT:
        return with(QUERY, Flag.OUT, Flag.FORMAT, Flag.METRICS);
      default:
        return EnumSet.of(Flag.TABLE, Flag.LIMIT, Flag.LOAD_ID, Flag.INPUT);
    }
  }

  private static Set<Flag> with(Set<Flag> flags, Flag... more) {
    Set<Flag> all = EnumSet.copyOf(flags);
    all.addAll(List.of(more));
    return all;
  }

  boolean takes(Flag flag) {
    return flags().contains(flag);
  }

  static Optional<Command> named(String word) {
    return Arrays.stream(values()).filter(command -> command.word().equals(word)).findFirst();
  }
}
