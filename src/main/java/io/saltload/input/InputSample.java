package io.saltload.input;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Input;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.time.TimeInference;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the first records of some of a load's inputs show. */
public final class InputSample {
  private static final int SAMPLED_FILES = 20;
  private static final int SAMPLED_RECORDS = 1000;
  private static final int PLACES_FOR_ORDER = 500;

  public final InputHeads heads;
  private final InputOptions options;
  private final List<String> idColumns;
  private final Map<String, String> times = new LinkedHashMap<>();
  private final Set<String> daysSeen = new HashSet<>();
  private final Set<String> timeShapes = new HashSet<>();
  private final Set<String> looseNames = new LinkedHashSet<>();
  private final Set<String> caseMatters = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private List<String> lastNames = List.of();
  private boolean hasRecords;
  private @Nullable String paddedValue;
  private @Nullable String nestedRecords;

  public InputSample(SourceOpener opener, List<? extends Input> inputs, List<String> idColumns)
      throws IOException {
    heads = new InputHeads(opener, inputs);
    options = opener.options;
    this.idColumns = idColumns;
    heads
        .sources()
        .forEach(source -> source.names().map(Names::twins).ifPresent(caseMatters::addAll));
    List<Input> withText = heads.inputs();
    List<Input> sampled = new ArrayList<>();
    int stride = Math.max(1, withText.size() / SAMPLED_FILES);
    for (int i = 0; i < withText.size(); i++) {
      Input input = withText.get(i);
      if (i % stride == 0 || !hasRecords) {
        sampled.add(input);
        hasRecords |= peek(input, SAMPLED_RECORDS, (fields, line) -> note(input, fields, line));
      }
    }
    if (options.timeFormats.isEmpty() && TimeInference.lacksOrder(times.keySet())) {
      for (Input input : sampled) {
        peek(input, Integer.MAX_VALUE, (fields, line) -> noteIfItShowsOrder(fields));
      }
      WideSample.throughout(heads, PLACES_FOR_ORDER, options.timeColumns, this::noteIfItShowsOrder);
    }
  }

  private boolean peek(Input input, int records, Peek.Visitor visitor) throws IOException {
    InputHead head = heads.of(input);
    return Peek.at(
        heads,
        head.source.names().isPresent() ? heads.opener.needing(options.landmarks()) : heads.opener,
        InputSlice.whole(input, head),
        records,
        visitor);
  }

  private Optional<String> timeIn(Fields fields) {
    return options.timeColumns.isEmpty()
        ? Optional.empty()
        : fields
            .joined(options.timeColumns)
            .filter(time -> time.length() <= TimeReader.LONGEST_TIME);
  }

  /** Keeps one time for each day, so that one file cannot hide that another has the other order. */
  private void noteIfItShowsOrder(Fields fields) {
    timeIn(fields)
        .filter(TimeInference::showsOrder)
        .filter(time -> daysSeen.add(time.substring(0, Math.min(5, time.length()))))
        .ifPresent(time -> times.putIfAbsent(time, ""));
  }

  private void note(Input input, Fields fields, long line) {
    RecordSource source = heads.of(input).source;
    if (source.names().isEmpty()) {
      noteNames(fields.names());
      if (nestedRecords == null && source.types().isEmpty() && !OwnColumns.marks(fields.names())) {
        NestedRecords.in(fields, options.landmarks(), idColumns)
            .ifPresent(array -> nestedRecords = array);
      }
    }
    timeIn(fields)
        .ifPresent(
            time -> {
              times.putIfAbsent(time, source.place(input, line));
              if (!time.isEmpty() && IntStream.range(0, fields.count()).noneMatch(fields::isOpen)) {
                timeShapes.add(shapeOf(time));
              }
            });
    for (int i = 0; i < fields.count() && paddedValue == null && source.mayPadValues(); i++) {
      if (fields.length(i) > 0 && fields.bytes()[fields.starts()[i]] == ' ') {
        paddedValue = Printable.quote(fields.text(i)) + " at " + source.place(input, line);
      }
    }
  }

  private void noteNames(List<String> names) {
    if (looseNames.size() < Limits.COLUMNS && !names.equals(lastNames)) {
      lastNames = List.copyOf(names);
      looseNames.addAll(names);
      caseMatters.addAll(Names.twins(names));
    }
  }

  /**
   * Visits the first records of some of the inputs, each with its place; this many in all, at most.
   */
  public void firstRecords(int most, BiConsumer<Fields, String> visitor) throws IOException {
    List<Input> some =
        heads.inputs().subList(0, Math.min(heads.inputs().size(), Math.min(most, SAMPLED_FILES)));
    for (Input input : some) {
      InputHead head = heads.of(input);
      Peek.at(
          heads,
          heads.opener,
          InputSlice.whole(input, head),
          most / some.size(),
          (fields, line) -> visitor.accept(fields, head.source.place(input, line)));
    }
  }

  /** Returns the sampled times, each with its file and line. */
  public Map<String, String> times() {
    return times;
  }

  /** Returns the {@link #shapeOf shape} of the sampled times, if all have the same. */
  public Optional<String> timeShape() {
    return timeShapes.size() == 1 ? timeShapes.stream().findFirst() : Optional.empty();
  }

  public static String shapeOf(String time) {
    return time.replaceAll("\\d", "0");
  }

  /** Returns the names in sampled records that each have their own, as JSON's do. */
  public List<String> looseNames() {
    return List.copyOf(looseNames);
  }

  /** Returns whether one record had this name in two letter cases. */
  public boolean caseMatters(String name) {
    return caseMatters.contains(name);
  }

  /**
   * Returns a sampled value that starts with a space, as after a comma and a space, with its place.
   */
  public Optional<String> paddedValue() {
    return Optional.ofNullable(paddedValue);
  }

  /** Returns the name of an array in a sampled record that seems to hold the real records. */
  public Optional<String> nestedRecords() {
    return Optional.ofNullable(nestedRecords);
  }

  public boolean hasRecords() {
    return hasRecords;
  }
}
