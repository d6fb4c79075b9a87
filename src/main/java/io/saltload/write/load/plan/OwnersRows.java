package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/**
 * Holds a sample of the rows of another program's table against the keys and the types that a load
 * would give its own.
 */
final class OwnersRows {
  private static final int STARTS_OF_A_KIND = 24;
  private static final int ROWS_PER_START = 3;
  private static final int MOST_COLUMNS = 100;
  private static final int OPENING_BYTES = 4;
  private static final Pattern SALT = Pattern.compile("\\p{XDigit}{1,32}(\\p{Punct})");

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

  /** Returns the qualifiers that a family has in the table's first rows. */
  static List<String> qualifiersIn(TableStore table, String family) throws IOException {
    Set<String> qualifiers = new LinkedHashSet<>();
    Scan scan =
        new Scan()
            .addFamily(family.getBytes(UTF_8))
            .setFilter(
                new FilterList(new ColumnPaginationFilter(MOST_COLUMNS, 0), new KeyOnlyFilter()))
            .setLimit(STARTS_OF_A_KIND);
    try (ResultScanner rows = table.open(scan)) {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        row.listCells()
            .forEach(cell -> qualifiers.add(new String(CellUtil.cloneQualifier(cell), UTF_8)));
      }
    }
    return List.copyOf(qualifiers);
  }

  /** Among keys of several kinds, only the rows of the load's own kind show its types. */
  void requireFit(boolean allowsOtherKeys) throws IOException {
    List<byte[]> theirs = sampleKeys();
    TemplateFit fit = new TemplateFit(template, own.values, own.earliestMillis);
    Map<Boolean, List<byte[]>> byFit = theirs.stream().collect(partitioningBy(fit::fits));
    Optional<byte[]> misfit =
        requireNonNull(byFit.get(false)).stream()
            .findFirst()
            .or(() -> theirs.stream().findFirst().filter(key -> haveMoreInFront(theirs)));
    if (misfit.isPresent() && !allowsOtherKeys) {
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
    requireTheirTypes(requireNonNull(byFit.get(true)));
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
   * open with something that none of its own does.
   */
  private boolean haveMoreInFront(List<byte[]> theirKeys) {
    List<String> theirs = textsOf(theirKeys);
    List<String> ours = textsOf(own.keys);
    String opening =
        StringUtils.left(StringUtils.getCommonPrefix(ours.toArray(String[]::new)), OPENING_BYTES);
    if (opening.matches("(?s).*[a-zA-Z]{3}.*")
        && theirs.stream().allMatch(key -> key.indexOf(opening) > 0)) {
      return true;
    }
    Matcher salt = SALT.matcher(theirs.get(0));
    return theirs.size() >= ROWS_PER_START
        && !ours.isEmpty()
        && ((salt.lookingAt()
                && theirs.stream().allMatch(key -> key.startsWith(salt.group(1), salt.start(1)))
                && ours.stream().noneMatch(key -> key.contains(salt.group(1))))
            || (theirs.stream().allMatch(key -> key.matches("(?s)\\d+[a-zA-Z].*"))
                && ours.stream().allMatch(key -> key.matches("(?s)[a-zA-Z]*[g-zG-Z].*"))));
  }

  private static List<String> textsOf(List<byte[]> keys) {
    return keys.stream().map(key -> new String(key, ISO_8859_1)).collect(toList());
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
