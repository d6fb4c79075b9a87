package io.saltload.input.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Column;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How a record that was made from a table's row names its fields, so that it loads as that row. A
 * bare name is a column of the load's family. Any other is {@code FAMILY:QUALIFIER} in print, where
 * no family stands for the load's.
 */
public final class OwnColumns {
  /** The time in the row's key. Like the next two, it is never stored or hashed. */
  public static final String TIME = "saltload_time";

  /** The hash in the key of a table without id columns, which the load keeps. */
  public static final String ID = "saltload_id";

  /** The whole key, for a reader of rejects. */
  public static final String KEY = "saltload_key";

  public static final Set<String> ALL = Set.of(TIME, ID, KEY);

  /**
   * Before the name of a field from the key: the row's cell of that name, where it differs or is
   * missing.
   */
  public static final String CELL = "saltload_cell_";

  private static final Pattern BARE = Pattern.compile("(?U)(?!saltload_|\\s)[^:\\\\]+(?<!\\s)");

  private OwnColumns() {}

  /** Returns whether a record with these names was made from a row. */
  public static boolean marks(Collection<String> names) {
    return names.contains(TIME) || names.contains(KEY);
  }

  public static String nameOf(Column column, String family) {
    String qualifier = ByteText.print(column.qualifierBytes());
    boolean inFamily = column.family().equals(family);
    if (inFamily && BARE.matcher(qualifier).matches()) {
      return qualifier;
    }
    // Readers trim names.
    return qualifier.equals(qualifier.stripTrailing())
        ? (inFamily ? "" : column.family()) + ":" + qualifier
        : spelledOut(column, family);
  }

  /** Returns a name that differs from every other column's in more than letter case. */
  public static String spelledOut(Column column, String family) {
    StringBuilder name =
        new StringBuilder(column.family().equals(family) ? "" : column.family()).append(':');
    for (byte b : column.qualifierBytes()) {
      Printable.escape(b, name);
    }
    return name.toString();
  }

  public static Column columnOf(String name, String family) {
    int colon = name.indexOf(':');
    return colon < 0
        ? new Column(family, name)
        : new Column(
            (colon == 0 ? family : name.substring(0, colon)).getBytes(UTF_8),
            ByteText.parse(name.substring(colon + 1)));
  }

  /**
   * Returns a field of another family, now named as the load's, that would take a bare field's
   * column.
   */
  public static Optional<String> clashIn(List<String> names, String family) {
    Set<Column> bare =
        names.stream()
            .filter(name -> name.indexOf(':') <= 0)
            .map(name -> columnOf(name, family))
            .collect(Collectors.toSet());
    return names.stream()
        .filter(name -> name.indexOf(':') > 0 && bare.contains(columnOf(name, family)))
        .findFirst();
  }

  /** Returns the qualifier whose type a field has. */
  public static String qualifierOf(String name) {
    return columnOf(name.startsWith(CELL) ? name.substring(CELL.length()) : name, "").qualifier();
  }

  /**
   * Returns the field that each column is stored from. Of two for one column, the bare one gives
   * way.
   */
  public static SortedMap<Column, Integer> columnsOf(
      List<String> names, String family, List<String> inKey) {
    SortedMap<Column, Integer> columns = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      // If the field does not go into the new key, it must be stored, and the cell beside it.
      if (name.startsWith(CELL) && Names.find(inKey, name.substring(CELL.length())) >= 0) {
        columns.put(columnOf(name.substring(CELL.length()), family), i);
      } else if (name.contains(":")) {
        columns.put(columnOf(name, family), i);
      } else if (!name.isEmpty() && !ALL.contains(name)) {
        columns.putIfAbsent(columnOf(name, family), i);
      }
    }
    return columns;
  }
}
