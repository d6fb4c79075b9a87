package io.saltload.spark;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.key.RowId;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.BinaryType;
import org.jspecify.annotations.Nullable;

/**
 * Times and ids among which lie all the rows that some filters keep. Spark applies the filters to
 * what is read, so the bounds may be wide but never narrow.
 */
final class KeyBounds {
  private static final KeyBounds ANY = new KeyBounds(TimeWindow.ALL, Map.of());
  private static final int MOST_IDS = 1000;

  /**
   * Spark hands over an earlier time in the old calendar, from which it may come back this far off.
   */
  private static final long EXACT_FROM_MILLIS =
      Instant.parse("1900-01-02T00:00:00Z").toEpochMilli();

  private static final long OLD_SLACK_MILLIS = Duration.ofDays(12).toMillis();

  final TimeWindow window;

  /** The values that an id column may have, by its place. One that is missing may have any. */
  private final Map<Integer, Set<String>> ids;

  private KeyBounds(TimeWindow window, Map<Integer, Set<String>> ids) {
    this.window = window;
    this.ids = ids;
  }

  static KeyBounds of(Filter[] filters, Function<String, TableColumn> columns) {
    return Arrays.stream(filters).map(filter -> of(filter, columns)).reduce(ANY, KeyBounds::and);
  }

  private static KeyBounds of(Filter filter, Function<String, TableColumn> columns) {
    if (filter instanceof And) {
      return of(((And) filter).left(), columns).and(of(((And) filter).right(), columns));
    }
    if (filter instanceof Or) {
      return of(((Or) filter).left(), columns).or(of(((Or) filter).right(), columns));
    }
    String[] named = filter.references();
    TableColumn column = named.length == 1 ? columns.apply(named[0]) : null;
    if (column != null && column.place == TableColumn.Place.TIME) {
      return new KeyBounds(timesOf(filter), Map.of());
    }
    List<Object> values = valuesOf(filter);
    if (column == null
        || column.place != TableColumn.Place.ID
        || column.type instanceof BinaryType
        || values == null) {
      return ANY;
    }
    return new KeyBounds(
        TimeWindow.ALL,
        Map.of(
            column.idIndex,
            values.stream().map(Object::toString).filter(KeyBounds::canBeAnId).collect(toSet())));
  }

  /** Returns the only values that a filter keeps, or null if it may keep others. */
  private static @Nullable List<Object> valuesOf(Filter filter) {
    if (filter instanceof In) {
      return Arrays.stream(((In) filter).values()).filter(Objects::nonNull).collect(toList());
    }
    Object value =
        filter instanceof EqualTo
            ? ((EqualTo) filter).value()
            : filter instanceof EqualNullSafe ? ((EqualNullSafe) filter).value() : null;
    return value == null ? null : List.of(value);
  }

  private static boolean canBeAnId(String value) {
    try {
      RowId.of(List.of(value));
      return true;
    } catch (IllegalArgumentException never) {
      return false;
    }
  }

  private static TimeWindow timesOf(Filter filter) {
    if (filter instanceof GreaterThan) {
      return from(((GreaterThan) filter).value(), 1);
    }
    if (filter instanceof GreaterThanOrEqual) {
      return from(((GreaterThanOrEqual) filter).value(), 0);
    }
    if (filter instanceof LessThan) {
      return before(((LessThan) filter).value(), 0);
    }
    if (filter instanceof LessThanOrEqual) {
      return before(((LessThanOrEqual) filter).value(), 1);
    }
    List<Object> times = valuesOf(filter);
    return times == null
        ? TimeWindow.ALL
        : times.stream()
            .map(time -> from(time, 0).intersect(before(time, 1)))
            .reduce(TimeWindow.NONE, TimeWindow::hull);
  }

  private static TimeWindow from(Object time, int laterMicros) {
    long millis = firstMillisFrom(time, laterMicros);
    return new TimeWindow(
        millis < EXACT_FROM_MILLIS ? millis - OLD_SLACK_MILLIS : millis, TimeWindow.ALL.to());
  }

  private static TimeWindow before(Object time, int laterMicros) {
    long millis = firstMillisFrom(time, laterMicros);
    return new TimeWindow(
        TimeWindow.ALL.from(), millis < EXACT_FROM_MILLIS ? millis + OLD_SLACK_MILLIS : millis);
  }

  private static long firstMillisFrom(Object time, int laterMicros) {
    long micros = DateTimeUtils.anyToMicros(time);
    return Math.floorDiv(micros, 1000) + (Math.floorMod(micros, 1000) + laterMicros > 0 ? 1 : 0);
  }

  private KeyBounds and(KeyBounds other) {
    Map<Integer, Set<String>> both = new HashMap<>(ids);
    other.ids.forEach(
        (column, values) ->
            both.merge(
                column,
                values,
                (own, theirs) -> own.stream().filter(theirs::contains).collect(toSet())));
    return new KeyBounds(window.intersect(other.window), both);
  }

  private KeyBounds or(KeyBounds other) {
    Map<Integer, Set<String>> either = new HashMap<>();
    ids.forEach(
        (column, values) -> {
          Set<String> theirs = other.ids.get(column);
          if (theirs != null) {
            either.put(column, Stream.concat(values.stream(), theirs.stream()).collect(toSet()));
          }
        });
    return new KeyBounds(window.hull(other.window), either);
  }

  boolean isEmpty() {
    return window.isEmpty() || ids.containsValue(Set.of());
  }

  /** Returns the ids as a scan takes them: none for any, as also where there would be too many. */
  List<List<String>> ids(int idColumns) {
    if (ids.values().stream().mapToDouble(Set::size).reduce(1, (product, size) -> product * size)
        > MOST_IDS) {
      return List.of();
    }
    return RowScope.idsWhere(
        IntStream.range(0, idColumns).mapToObj(Integer::toString).collect(toList()),
        ids.entrySet().stream()
            .flatMap(
                column -> column.getValue().stream().map(value -> column.getKey() + "=" + value))
            .collect(toList()));
  }
}
