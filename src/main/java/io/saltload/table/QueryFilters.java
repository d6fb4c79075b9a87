package io.saltload.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.key.RowId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.jspecify.annotations.Nullable;

/** Turns a query's ids and columns into filters that run on the region servers. */
final class QueryFilters {
  private static final String SALT_AND_TIME = "\\A\\d\\d-(?:-\\d{14}|\\d{13})-";

  private QueryFilters() {}

  static @Nullable Filter of(RowQuery query, TableDescriptor table) {
    List<Filter> filters = new ArrayList<>();
    if (!query.ids.isEmpty()) {
      String ids =
          query.ids.stream()
              .map(values -> Pattern.quote(RowId.of(values).toString()))
              .collect(joining("|"));
      filters.add(
          new RowFilter(
              CompareOperator.EQUAL,
              new RegexStringComparator(SALT_AND_TIME + "(?:" + ids + ")\\z")));
    }
    if (!query.columns.isEmpty()) {
      filters.add(
          new FilterList(
              FilterList.Operator.MUST_PASS_ONE,
              query.columns.stream().map(name -> column(name, table)).collect(toList())));
    }
    return filters.isEmpty() ? null : new FilterList(filters);
  }

  private static Filter column(String name, TableDescriptor table) {
    String family = familyIn(name, table);
    String qualifier = family == null ? name : name.substring(family.length() + 1);
    Filter byQualifier =
        new QualifierFilter(
            CompareOperator.EQUAL,
            new RegexStringComparator(
                "\\A" + Pattern.quote(qualifier) + "\\z",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
    return family == null
        ? byQualifier
        : new FilterList(
            new FamilyFilter(CompareOperator.EQUAL, new BinaryComparator(family.getBytes(UTF_8))),
            byQualifier);
  }

  /** Returns the family that a column's name starts with. A qualifier may hold a colon too. */
  static @Nullable String familyIn(String column, TableDescriptor table) {
    int colon = column.indexOf(':');
    return colon > 0
            && (table.getColumnFamilyCount() == 0
                || table.hasColumnFamily(column.substring(0, colon).getBytes(UTF_8)))
        ? column.substring(0, colon)
        : null;
  }
}
