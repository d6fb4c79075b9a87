package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.cli.report.JsonResults;
import io.saltload.cli.report.RowPrinter;
import io.saltload.cli.report.TextResults;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.RawTable;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.RowId;
import io.saltload.internal.layout.Regions;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that locate and print rows. */
final class ReadCommands {
  private final Arguments args;
  private final TableOptions options;
  private final String name;
  private final Writer out;
  private final RowPrinter printer;
  private final String[] columns;
  private final QueryReader reader;
  private final Instant at;

  ReadCommands(Arguments args, Writer out) {
    this.args = args;
    this.out = out;
    options = OptionReader.table(args);
    name = options.name.getNameAsString();
    printer =
        args.choice(Flag.OUTPUT, RowPrinter.class)
            .orElse(args.has(Flag.JSON) ? RowPrinter.JSONL : RowPrinter.TABLE);
    columns = args.names(Flag.COLUMNS).toArray(String[]::new);
    at = args.time(Flag.AT).orElse(Instant.EPOCH);
    reader = new QueryReader(args, options);
  }

  Invocation<HBaseCluster> locate() {
    requireKey();
    return (cluster, progress) -> {
      RawTable.open(cluster.connection, name).close();
      byte[] key = key(cluster);
      Regions regions = Regions.of(cluster.connection, options.name);
      return new Reply(JsonResults.locate(key, regions), TextResults.locate(key, regions), null);
    };
  }

  Invocation<HBaseCluster> get() {
    requireKey();
    return (cluster, progress) -> {
      byte[] key = key(cluster);
      try (RawTable table = RawTable.open(cluster.connection, name)) {
        DecodedRow row = table.getColumns(key, columns).orElse(null);
        if (row == null) {
          throw new SaltloadException(
              SaltloadException.Kind.NOTHING_THERE,
              "Table %s has no row %s%s",
              name,
              ByteText.print(key),
              columns.length == 0 ? "" : " with those columns");
        }
        if (!args.has(Flag.JSON)) {
          printer.print(List.of(row).iterator(), out);
        }
        return new Reply(JsonResults.row(row), "", null);
      }
    };
  }

  private void requireKey() {
    args.refuseTogether(Flag.KEY, Flag.AT);
    args.refuseTogether(Flag.KEY, Flag.ID_VALUE);
    args.refuseTogether(Flag.KEY, Flag.WHERE);
    if (args.has(Flag.KEY)
        ? args.text(Flag.KEY, "").isEmpty()
        : Stream.of(Flag.AT, Flag.ID_VALUE, Flag.WHERE).noneMatch(args::has)) {
      throw lacksKey();
    }
  }

  private SaltloadException lacksKey() {
    return badOptions("%s needs --key KEY, or --at TIME with --id-value", args.command.word());
  }

  private byte[] key(HBaseCluster cluster) throws IOException {
    if (args.has(Flag.KEY)) {
      return ByteText.parse(args.text(Flag.KEY, ""));
    }
    try (SaltedRows table = reader.open(cluster)) {
      if (!args.has(Flag.AT) && table.layout().keys().usesTime()) {
        throw lacksKey();
      }
      String[] id = (args.has(Flag.WHERE) ? wholeId(table) : idValues()).toArray(String[]::new);
      try {
        return table.key(at, id);
      } catch (IllegalArgumentException unfit) {
        throw badOptions("Cannot make a key of that: %s", unfit.getMessage());
      }
    }
  }

  private List<String> wholeId(SaltedRows table) throws IOException {
    List<List<String>> ids = reader.ids(table);
    if (ids.size() > 1 || ids.get(0).contains("")) {
      throw badOptions(
          "%s is for one row, so it needs one --where for each of %s; scan takes fewer",
          args.command.word(), String.join(", ", table.layout().keys().idColumns()));
    }
    return ids.get(0);
  }

  private List<String> idValues() {
    List<String> values = args.all(Flag.ID_VALUE);
    for (String value : values) {
      try {
        new RowId().add(value.getBytes(UTF_8), 0, value.getBytes(UTF_8).length);
      } catch (IllegalArgumentException e) {
        throw badOptions("Cannot use --id-value %s: %s", Printable.quote(value), e.getMessage());
      }
    }
    return values;
  }

  Invocation<HBaseCluster> scan() {
    args.refuseTogether(Flag.RAW, Flag.ID_VALUE);
    args.refuseTogether(Flag.RAW, Flag.WHERE);
    args.refuseTogether(Flag.RAW, Flag.LATEST);
    Integer given = args.number(Flag.LIMIT, 1, Integer.MAX_VALUE);
    long limit = given == null ? Long.MAX_VALUE - 1 : given;
    // One row more tells whether another page follows.
    long asked = limit + 1;
    return (cluster, progress) -> {
      if (args.has(Flag.RAW)) {
        try (RawTable table = RawTable.open(cluster.connection, name);
            Stream<DecodedRow> rows = table.scan(reader.query.limit(asked))) {
          return print(rows, limit, progress);
        }
      }
      try (SaltedRows table = reader.open(cluster);
          Stream<DecodedRow> rows = table.scan(reader.withIds(table).limit(asked))) {
        return print(rows, limit, progress);
      }
    };
  }

  private Reply print(Stream<DecodedRow> stream, long limit, Progress progress) throws IOException {
    Limited rows = new Limited(stream.iterator(), limit);
    printer.print(rows, out);
    out.flush();
    JsonObject json = new JsonObject();
    json.addProperty("status", "scanned");
    json.addProperty("rows", rows.count);
    if (rows.last != null && rows.source.hasNext()) {
      json.addProperty("next", rows.last.key());
      String key = rows.last.key();
      if (!args.has(Flag.JSON)) {
        progress.note("Next page: --after " + Printable.forShell(key));
      }
    }
    if (rows.count == 0 && printer == RowPrinter.TABLE) {
      progress.note("No rows");
    }
    return new Reply(json, "", null);
  }

  /** The first rows of a scan, remembering the last. */
  private static final class Limited implements Iterator<DecodedRow> {
    private final Iterator<DecodedRow> source;
    private final long limit;
    private long count;
    private @Nullable DecodedRow last;

    Limited(Iterator<DecodedRow> source, long limit) {
      this.source = source;
      this.limit = limit;
    }

    @Override
    public boolean hasNext() {
      return count < limit && source.hasNext();
    }

    @Override
    public DecodedRow next() {
      count++;
      last = source.next();
      return last;
    }
  }
}
