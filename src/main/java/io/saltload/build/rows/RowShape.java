package io.saltload.build.rows;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Names;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ContentId;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.proof.receipt.Digests;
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

  /** Whether the record was made from a table's row. */
  final boolean isFromRow;

  /** Whether its ids are exactly as they were meant. */
  final boolean hasExactIds;

  final @Nullable ContentId contentId;

  /** The field that may hold the hash that a row had in its last table, or -1. */
  final int earlierHash;

  /** Why the table cannot hold such a record, if it cannot. */
  final @Nullable String misfit;

  /** The fields to store, in HBase's order of their columns. */
  final int[] storedFields;

  final List<Column> stored;
  final CellFormat.Encoder encoder;

  /** For each of the encoder's cells: what stands for it in a row, and the length of its name. */
  final byte[][] cellTags;

  final int[] columnBytes;

  /** And its part in the hash of a record. */
  final long[] seeds;

  /** Fields that would be stored if they had a name, and so must be empty. */
  final int[] unnamedFields;

  /** Which call of {@link RowEncoder#takeColumns}, from 0, has its columns already. */
  int notedBefore = -1;

  RowShape(RowRules rules, List<String> names) throws BadRecordException {
    this.names = names;
    isFromRow = OwnColumns.marks(names);
    hasExactIds = isFromRow || rules.input.isImportTsv;
    List<String> labels = Names.labelled(names);
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name)) {
        throw new BadRecordException(
            BadRecordException.Reason.NAMES,
            "two fields are named " + Printable.quote(name) + "; rename one");
      }
    }
    timeFields = fields(names, rules.input.timeColumns, BadRecordException.Reason.TIME);
    idFields = fields(names, rules.keys.idColumns(), BadRecordException.Reason.ID);
    // With --columns, release 0.1 hashed an unnamed column under the empty name.
    contentId =
        rules.keys.hashesContent()
            ? new ContentId(
                rules.options.picks.isEmpty() ? labels : names,
                isFromRow ? OwnColumns.ALL : Set.of())
            : null;
    earlierHash = contentId != null && isFromRow ? names.indexOf(OwnColumns.ID) : -1;
    SortedMap<Column, Integer> columns = rules.columnsFor(names);
    storedFields = columns.values().stream().mapToInt(field -> field).toArray();
    stored = List.copyOf(columns.keySet());
    misfit = isFromRow ? misfitOf(rules, names, stored) : null;
    encoder = rules.cells.encoderFor(stored);
    cellTags =
        encoder.cells().stream()
            .map(column -> RowBytes.tag(column, rules.dictionary))
            .toArray(byte[][]::new);
    columnBytes =
        encoder.cells().stream()
            .mapToInt(column -> column.familyBytes().length + column.qualifierBytes().length)
            .toArray();
    seeds = encoder.cells().stream().mapToLong(Digests::column).map(Digests::seedOf).toArray();
    unnamedFields =
        IntStream.range(0, names.size())
            .filter(i -> rules.options.picks.isEmpty() && labels.get(i).isEmpty())
            .toArray();
  }

  private static @Nullable String misfitOf(
      RowRules rules, List<String> names, List<Column> stored) {
    for (Column column : stored) {
      if (!rules.families.contains(column.family())) {
        return "the table lacks the family of "
            + Printable.quote(column.toString())
            + "; add it in the HBase shell, or name every --family for a new table";
      }
      if (!rules.cells.namesCellsForColumns() && !JsonBytes.isText(column.qualifierBytes())) {
        return "the name "
            + Printable.quote(column.toString())
            + " is not text, as a packed cell needs; use --cells columns, or pick the others with"
            + " --columns";
      }
    }
    return OwnColumns.clashIn(names, rules.options.family)
        .filter(name -> rules.options.picks.isEmpty())
        .map(
            name ->
                "two fields would be stored as "
                    + Printable.quote(name)
                    + "; name another --family first, for the fields that have none")
        .orElse(null);
  }

  private static int[] fields(
      List<String> names, List<String> wanted, BadRecordException.Reason reason)
      throws BadRecordException {
    int[] fields = Names.findAll(names, wanted);
    if (fields == null) {
      throw new BadRecordException(
          reason,
          "the record lacks the " + reason.label() + " field " + Names.show(wanted) + "; add it");
    }
    return fields;
  }
}
