package io.saltload.build;

import io.saltload.input.Names;
import io.saltload.input.Reject;
import io.saltload.key.ByteText;
import io.saltload.key.ContentId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a record with one list of names keeps its time, id and cells. Worked out once for each
 * list.
 */
final class RowShape {
  final List<String> names;
  final int[] timeFields;
  final int[] idFields;
  final @Nullable ContentId contentId;

  /** The fields to store in HBase's order of columns, and each one's packed column. */
  final int[] cellFields;

  final byte[][] cellTags;
  final int[] columnBytes;

  /** Fields that would be stored if they had a name, and so must be empty. */
  final int[] unnamedFields;

  RowShape(RowRules rules, List<String> names) throws Reject {
    this.names = names;
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name)) {
        throw new Reject(
            Reject.Reason.NAMES, "two fields are named " + ByteText.quote(name) + "; rename one");
      }
    }
    timeFields = fields(names, rules.input.timeColumns, Reject.Reason.TIME);
    idFields = fields(names, rules.keys.idColumns(), Reject.Reason.ID);
    contentId = idFields.length == 0 ? new ContentId(names) : null;
    SortedMap<Column, Integer> columns = rules.columnsFor(names);
    cellFields = columns.values().stream().mapToInt(field -> field).toArray();
    cellTags =
        columns.keySet().stream()
            .map(column -> PackedRow.tag(column, rules.dictionary))
            .toArray(byte[][]::new);
    columnBytes =
        columns.keySet().stream()
            .mapToInt(column -> column.family.length + column.qualifier.length)
            .toArray();
    unnamedFields =
        IntStream.range(0, names.size())
            .filter(i -> rules.options.picks.isEmpty() && names.get(i).isEmpty())
            .toArray();
  }

  private static int[] fields(List<String> names, List<String> wanted, Reject.Reason reason)
      throws Reject {
    int[] fields = Names.findAll(names, wanted);
    if (fields == null) {
      throw new Reject(
          reason,
          "the record lacks the " + reason.label() + " field " + Names.show(wanted) + "; add it");
    }
    return fields;
  }
}
