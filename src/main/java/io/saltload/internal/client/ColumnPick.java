package io.saltload.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.layout.Column;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.jspecify.annotations.Nullable;

/** A column as a caller names it: with or without its family, and in any letter case. */
final class ColumnPick {
  final @Nullable String family;
  final String qualifier;

  /** A qualifier may hold a colon too, so only one of the table's families counts as a prefix. */
  ColumnPick(String name, TableDescriptor table) {
    int colon = name.indexOf(':');
    boolean prefixed =
        colon > 0
            && (OpenTable.isHidden(table)
                || table.hasColumnFamily(name.substring(0, colon).getBytes(UTF_8)));
    family = prefixed ? name.substring(0, colon) : null;
    qualifier = prefixed ? name.substring(colon + 1) : name;
  }

  boolean matches(Column column) {
    return (family == null || family.equals(column.family()))
        && qualifier.equalsIgnoreCase(column.qualifier());
  }

  Filter filter() {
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
}
