package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.build.BuildResult;
import io.saltload.input.record.Names;
import io.saltload.job.TableStore;
import io.saltload.ledger.BucketSum;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadShape;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.ledger.legacy.FirstReleaseLoads;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares a load's columns and zone with those of the table's earlier loads. */
final class EarlierLoads {

  private static final int LOOKED_AT = 4;
  private static final int MOST_HANDED_ON = 1000;

  private final TableStore table;
  private final LoadOptions options;
  private final Ledger ledger;
  private final List<WriteRecord> earlier;

  EarlierLoads(TableWork work, LoadOptions options, boolean tableExists) throws IOException {
    table = work.store;
    this.options = options;
    ledger = work.ledger;
    earlier =
        !tableExists
            ? List.of()
            : ledger.history().writes.stream()
                .filter(
                    write ->
                        write.stands()
                            && write.counts.loaded > 0
                            && write.hasReached(WriteState.COMMITTING))
                .collect(toList());
  }

  boolean isFirstLoad() {
    return earlier.isEmpty();
  }

  /**
   * With --strict-columns, refuses a column that no earlier load had. A first load may have any.
   */
  void requireKnown(Collection<String> columns) throws IOException {
    Set<String> unknown = refusedAmong(columns);
    if (!unknown.isEmpty()) {
      throw badOptions(
          "No earlier load of table %s had the column(s) %s, which --strict-columns refuses; no row"
              + " was loaded. Check that the input is this table's, or leave out --strict-columns"
              + " once",
          options.table.name, Names.show(List.copyOf(unknown)));
    }
  }

  Set<String> refusedAmong(Collection<String> columns) throws IOException {
    Set<String> unknown =
        new TreeSet<>(options.strictColumns && !earlier.isEmpty() ? columns : List.of());
    int sampled = 0;
    for (int i = earlier.size() - 1; i >= 0 && !unknown.isEmpty(); i--) {
      if (!earlier.get(i).fromFirstRelease || sampled++ < FirstReleaseLoads.MOST_SAMPLED) {
        shapeOf(earlier.get(i)).columns.forEach(unknown::remove);
      }
    }
    return unknown;
  }

  /** Returns the qualifiers that the latest loads have stored in a family. */
  List<String> qualifiersIn(String family) throws IOException {
    Set<String> qualifiers = new LinkedHashSet<>();
    new LoadShape(knownColumns(), null)
        .parsedColumns().stream()
            .filter(column -> column.family().equals(family))
            .forEach(column -> qualifiers.add(column.qualifier()));
    return List.copyOf(qualifiers);
  }

  /** Each load hands them on. Several are asked, as they may have run side by side. */
  private Set<String> knownColumns() throws IOException {
    Set<String> columns = new TreeSet<>();
    for (WriteRecord write :
        earlier.subList(Math.max(0, earlier.size() - LOOKED_AT), earlier.size())) {
      LoadShape shape = shapeOf(write);
      columns.addAll(shape.columns);
      columns.addAll(Objects.requireNonNullElse(shape.earlierColumns, List.of()));
    }
    return columns;
  }

  /** Returns what the ledger is to keep of a build, for the loads after it. */
  LoadShape shapeOf(BuildResult built) throws IOException {
    LoadShape shape =
        new LoadShape(built.columns, built.hasLocalTimes() ? options.input.zone : lastZone());
    List<String> others = without(knownColumns(), built.columns);
    shape.earlierColumns =
        others.isEmpty() ? null : others.subList(0, Math.min(others.size(), MOST_HANDED_ON));
    return shape;
  }

  private @Nullable String lastZone() throws IOException {
    return earlier.isEmpty() ? null : shapeOf(earlier.get(earlier.size() - 1)).zone;
  }

  /** A zone that was forgotten would shift every key. */
  void requireTheirZone(BuildResult built) throws IOException {
    String zone = options.input.statesZone || !built.hasLocalTimes() ? null : lastZone();
    if (zone != null && !zone.equals("Z")) {
      throw badOptions(
          "The times have no offset, and the table's last such load had a zone, so no row was"
              + " loaded; pass --zone %s as it did, or --zone UTC",
          zone);
    }
  }

  List<String> warnings(BuildResult built) throws IOException {
    Collection<String> columns = built.columns;
    List<String> warnings = new ArrayList<>();
    if (earlier.isEmpty() || columns.isEmpty()) {
      return warnings;
    }
    WriteRecord last = earlier.get(earlier.size() - 1);
    LoadShape shape = shapeOf(last);
    List<String> added = without(columns, shape.columns);
    List<String> lacking = without(shape.columns, columns);
    if (!shape.columns.isEmpty() && !(added.isEmpty() && lacking.isEmpty())) {
      warnings.add(
          "The columns differ from those of the table's last load, "
              + last.id
              + "."
              + (added.isEmpty() ? "" : " New: " + Names.show(added) + ".")
              + (lacking.isEmpty() ? "" : " Missing: " + Names.show(lacking) + ".")
              + " If this input is another table's, undo takes it back");
    }
    if (shape.zone != null
        && options.input.statesZone
        && built.hasLocalTimes()
        && !ZoneId.of(shape.zone).getRules().equals(ZoneId.of(options.input.zone).getRules())) {
      warnings.add(
          "--zone is "
              + shown(options.input.zone)
              + ", but the table's last load, "
              + last.id
              + ", had "
              + shown(shape.zone)
              + ", so the same local time gets another key. If that is a slip, undo takes this load"
              + " back");
    }
    return warnings;
  }

  private static List<String> without(Collection<String> some, Collection<String> others) {
    Set<String> left = new TreeSet<>(some);
    others.forEach(left::remove);
    return List.copyOf(left);
  }

  private static String shown(String zone) {
    return zone.equals("Z") ? "UTC" : zone;
  }

  private LoadShape shapeOf(WriteRecord write) throws IOException {
    Optional<LoadShape> recorded = ledger.shapeOf(write);
    if (recorded.isPresent()) {
      return recorded.get();
    }
    List<byte[]> keys =
        ledger.digestOf(write).orElseThrow().filledBuckets().stream()
            .map(BucketSum::firstKey)
            .collect(toList());
    return new LoadShape(FirstReleaseLoads.columnsOf(table, keys), null);
  }
}
