package io.saltload.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.key.ByteText;
import io.saltload.job.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints a stream of rows, in bounded memory. */
public enum RowPrinter {
  /** Aligned columns, a block of rows at a time, each block under its own header. */
  TABLE {
    @Override
    public void print(Iterator<DecodedRow> rows, Writer out) throws IOException {
      while (rows.hasNext()) {
        List<Map<String, String>> block = new ArrayList<>();
        Set<String> columns = new TreeSet<>();
        for (long size = 0;
            rows.hasNext()
                && size < BLOCK_CHARS
                && (long) block.size() * columns.size() < BLOCK_CELLS; ) {
          Map<String, String> cells = cells(rows.next(), ByteText::print);
          block.add(cells);
          columns.addAll(cells.keySet());
          size += cells.values().stream().mapToLong(String::length).sum();
        }
        List<String> header = header(columns);
        Grid grid = new Grid(header);
        for (Map<String, String> cells : block) {
          grid.add(header.stream().map(column -> cells.getOrDefault(column, "")).collect(toList()));
        }
        out.write(grid + (rows.hasNext() ? "\n" : ""));
      }
    }
  },

  JSONL {
    @Override
    public void print(Iterator<DecodedRow> rows, Writer out) throws IOException {
      while (rows.hasNext()) {
        out.write(JsonResults.line(JsonResults.row(rows.next())) + "\n");
      }
    }
  },

  /**
   * The header must name every column and the last row may bring a new one, so rows wait in a file.
   */
  CSV {
    @Override
    public void print(Iterator<DecodedRow> rows, Writer out) throws IOException {
      java.nio.file.Path spool = Files.createTempFile("saltload-", ".jsonl");
      try {
        Set<String> columns = new TreeSet<>();
        try (Writer waiting = Files.newBufferedWriter(spool)) {
          while (rows.hasNext()) {
            Map<String, String> cells = cells(rows.next(), RowPrinter::forSpreadsheet);
            columns.addAll(cells.keySet());
            waiting.write(Json.write(cells) + "\n");
          }
        }
        List<String> header = header(columns);
        CsvWriter csv =
            CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(0).build(out);
        csv.writeRecord(header.stream().map(RowPrinter::withoutFormula).collect(toList()));
        try (Stream<String> waiting = Files.lines(spool)) {
          waiting.forEach(line -> csv.writeRecord(csvRecord(header, line)));
        }
      } finally {
        Files.delete(spool);
      }
    }
  };

  private static final int BLOCK_CHARS = 4 << 20;
  private static final int BLOCK_CELLS = 100_000;
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*+[=+\\-@]");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

  public abstract void print(Iterator<DecodedRow> rows, Writer out) throws IOException;

  /** No column is called key or time, since each of those has a family and a colon in front. */
  private static Map<String, String> cells(DecodedRow row, Function<byte[], String> asText) {
    Map<String, String> cells = new HashMap<>();
    cells.put("key", row.key());
    row.time().ifPresent(time -> cells.put("time", time.toString()));
    row.cells().forEach((column, value) -> cells.put(column, asText.apply(value)));
    return cells;
  }

  private static List<String> header(Set<String> columns) {
    Stream<String> leading = columns.contains("time") ? Stream.of("key", "time") : Stream.of("key");
    return Stream.concat(leading, columns.stream().filter(column -> column.contains(":")))
        .collect(toList());
  }

  private static List<String> csvRecord(List<String> header, String spooled) {
    JsonObject cells = Json.read(spooled, JsonObject.class);
    return header.stream()
        .map(column -> cells.has(column) ? withoutFormula(cells.get(column).getAsString()) : "")
        .collect(toList());
  }

  private static String forSpreadsheet(byte[] value) {
    return JsonBytes.isText(value)
        ? Printable.tame(new String(value, UTF_8), "\t\n")
        : ByteText.print(value);
  }

  private static String withoutFormula(String text) {
    return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + text : text;
  }
}
