package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowRules;
import io.saltload.input.record.Allow;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.key.TemplateFit;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/**
 * Holds a sample of the rows of another program's table against the keys and the types that a load
 * would give its own.
 */
final class OwnersRows {
  private static final int STARTS_OF_A_KIND = 24;
  private static final int ROWS_PER_START = 3;
  private static final int MOST_COLUMNS = 100;
  private static final int OPENING_BYTES = 4;

  private final TableStore table;
  private final SampledRecords own;
  private final RowRules rules;
  private final KeyTemplate template;

  OwnersRows(TableStore table, SampledRecords own, RowRules rules) {
    this.table = table;
    this.own = own;
    this.rules = rules;
    template = rules.keys.template().orElseThrow();
  }

  void requireFit() throws IOException {
    List<byte[]> theirs = sampleKeys();
    TemplateFit fit = new TemplateFit(template, own.values, own.earliestMillis);
    Optional<byte[]> misfit =
        theirs.stream()
            .filter(key -> !fit.fits(key))
            .findFirst()
            .or(() -> theirs.stream().findFirst().filter(key -> haveMoreInFront(theirs)));
    if (misfit.isPresent()) {
      throw badOptions(
          "Table %s holds keys such as %s, which do not fit %s%s; no row was changed. Mend"
              + " --key-template, or pass %s if the table has keys of several kinds",
          table.name(),
          Printable.quote(ByteText.print(misfit.get())),
          rules.keys,
          own.shown.stream()
              .findFirst()
              .map(record -> ": that gives " + Printable.quote(record.key) + " for " + record.at)
              .orElse(""),
          Allow.OTHER_KEYS.option());
    }
    requireTheirTypes(theirs);
  }

  /** Looks where regions and salts start, and where the load's own rows will go. */
  private List<byte[]> sampleKeys() throws IOException {
    SortedSet<byte[]> starts = new TreeSet<>(Arrays::compareUnsigned);
    starts.add(new byte[0]);
    for (List<byte[]> some :
        List.of(List.of(table.regions().plan().keys()), template.salts(), own.keys)) {
      IntStream.iterate(0, i -> i < some.size(), i -> i + 1 + some.size() / STARTS_OF_A_KIND)
          .forEach(i -> starts.add(some.get(i)));
    }
    List<byte[]> keys = new ArrayList<>();
    for (byte[] start : starts) {
      byte[] unread = keys.isEmpty() ? start : KeyRange.after(keys.get(keys.size() - 1));
      Scan scan =
          new Scan()
              .withStartRow(Arrays.compareUnsigned(start, unread) > 0 ? start : unread)
              .setFilter(TableAdmin.keysOnly())
              .setLimit(ROWS_PER_START);
      int before = keys.size();
      try (ResultScanner rows = table.open(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          keys.add(row.getRow());
        }
      }
      if (keys.size() - before < ROWS_PER_START) {
        break;
      }
    }
    return keys;
  }

  /**
   * A plain column fits any bytes, so a salt that was left out shows only in that all their keys
   * have the opening of all its own further on.
   */
  private boolean haveMoreInFront(List<byte[]> theirs) {
    String opening =
        StringUtils.left(
            StringUtils.getCommonPrefix(
                own.keys.stream().map(key -> new String(key, ISO_8859_1)).toArray(String[]::new)),
            OPENING_BYTES);
    return opening.matches("(?s).*[a-zA-Z]{3}.*")
        && theirs.stream().allMatch(key -> new String(key, ISO_8859_1).indexOf(opening) > 0);
  }

  /** The other program would misread text where it stores numbers, and the reverse. */
  private void requireTheirTypes(List<byte[]> keys) throws IOException {
    List<Column> columns = rules.dictionary.stream().limit(MOST_COLUMNS).collect(toList());
    List<Get> gets =
        keys.stream().filter(key -> !columns.isEmpty()).map(Get::new).collect(toList());
    gets.forEach(
        get ->
            columns.forEach(
                column -> get.addColumn(column.familyBytes(), column.qualifierBytes())));
    List<Result> rows = table.get(gets);
    for (Column column : columns) {
      List<byte[]> values =
          rows.stream()
              .map(row -> row.getValue(column.familyBytes(), column.qualifierBytes()))
              .filter(value -> value != null && value.length > 0)
              .collect(toList());
      ValueType type = rules.cells.types().of(column.qualifier());
      // Text may happen to be as long as a number, and a column may have a stray value.
      boolean misfits =
          type == ValueType.STRING
              ? !rules.options.statedTypes.containsKey(column.qualifier()) && areNumbers(values)
              : values.stream().allMatch(OwnersRows::isWrittenOut)
                  ? !values.stream().allMatch(type::holds)
                      || values.stream()
                          .allMatch(value -> new String(value, UTF_8).matches("[-\\d.]+"))
                  : values.stream().noneMatch(type::holds);
      if (misfits && !values.isEmpty()) {
        throw badOptions(
            "The column %s of table %s holds values such as %s, but the load would store it as %s;"
                + " no row was changed. Give their type, as in --types %s=long or --types"
                + " %5$s=string",
            column,
            table.name(),
            Printable.quote(ByteText.print(values.get(0))),
            type.word(),
            column.qualifier());
      }
    }
  }

  private static boolean isWrittenOut(byte[] value) {
    return JsonBytes.isText(value)
        && new String(value, UTF_8).chars().noneMatch(c -> c < ' ' && !Character.isWhitespace(c));
  }

  private static boolean areNumbers(List<byte[]> values) {
    return !values.stream().allMatch(OwnersRows::isWrittenOut)
        && Arrays.stream(ValueType.values())
            .anyMatch(type -> values.stream().allMatch(type::holds));
  }
}
