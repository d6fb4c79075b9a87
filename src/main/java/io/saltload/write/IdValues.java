package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** The values of --id-value or --where, as the ids of a table. */
public final class IdValues {
  private IdValues() {}

  /** Takes one value for each id column, and then those of the next id. */
  public static List<List<String>> asIds(
      List<String> values, List<String> where, TableLayout layout, TableName table) {
    if (!where.isEmpty()) {
      return where(where, layout.keys().idColumns(), table);
    }
    return asIds(values, layout.keys(), layout.isStored() && layout.keys().hashesContent(), table);
  }

  private static List<List<String>> where(
      List<String> conditions, List<String> columns, TableName table) {
    for (String condition : conditions) {
      try {
        RowScope.idsWhere(columns, List.of(condition));
      } catch (IllegalArgumentException e) {
        throw badOptions(
            "Cannot use --where %s: %s. Table %s has %s",
            Printable.quote(condition),
            e.getMessage(),
            table,
            columns.isEmpty()
                ? "no id columns, so choose rows by their time"
                : "the id columns " + String.join(", ", columns));
      }
    }
    return RowScope.idsWhere(columns, conditions);
  }

  private static List<List<String>> asIds(
      List<String> values, KeyLayout keys, boolean hashed, TableName table) {
    List<String> columns = keys.idColumns();
    if (hashed
        && !values.stream().allMatch(value -> value.matches("[0-9a-f]{16}(-[0-9a-f]{10})?"))) {
      throw badOptions(
          "Table %s has no id columns, so --id-value can only be the hash that ends a key; leave it"
              + " out, and choose rows by their time",
          table);
    }
    int width = Math.max(1, columns.size());
    if (values.size() % width != 0) {
      throw badOptions(
          "An id in table %s is made of %s, but %d value(s) were given; pass --id-value once for"
              + " each",
          table, String.join(", ", columns), values.size());
    }
    List<List<String>> ids = new ArrayList<>();
    for (int i = 0; i < values.size(); i += width) {
      List<String> id = values.subList(i, i + width);
      try {
        keys.key(0, id);
      } catch (IllegalArgumentException e) {
        throw badOptions(
            "Cannot use --id-value %s: %s", Printable.quote(String.join(" ", id)), e.getMessage());
      }
      ids.add(id);
    }
    return ids;
  }
}
