package io.saltload.input;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Input;
import io.saltload.input.record.Limits;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the first records of some of a load's inputs show. */
public final class InputSample {
  private static final int SAMPLED_FILES = 20;
  private static final int SAMPLED_RECORDS = 1000;

  public final InputHeads heads;
  private final Map<String, String> times = new LinkedHashMap<>();
  private final Set<String> looseNames = new LinkedHashSet<>();
  private boolean hasRecords;
  private @Nullable String paddedValue;

  public InputSample(SourceOpener opener, List<? extends Input> inputs) throws IOException {
    heads = new InputHeads(opener, inputs);
    List<Input> withText = heads.inputs();
    int stride = Math.max(1, withText.size() / SAMPLED_FILES);
    for (int i = 0; i < withText.size(); i++) {
      Input input = withText.get(i);
      if (i % stride == 0 || !hasRecords) {
        hasRecords |=
            Peek.at(
                heads,
                heads.of(input).source.names().isPresent()
                    ? opener.needing(opener.options.timeColumns)
                    : opener,
                InputSlice.whole(input, heads.of(input)),
                SAMPLED_RECORDS,
                (fields, line) -> note(input, fields, line));
      }
    }
  }

  private void note(Input input, Fields fields, long line) {
    RecordSource source = heads.of(input).source;
    if (source.names().isEmpty() && looseNames.size() < Limits.COLUMNS) {
      looseNames.addAll(fields.names());
    }
    fields
        .joined(heads.opener.options.timeColumns)
        .filter(time -> time.length() <= TimeReader.LONGEST_TIME)
        .ifPresent(time -> times.putIfAbsent(time, source.place(input, line)));
    for (int i = 0; i < fields.count() && paddedValue == null && source.mayPadValues(); i++) {
      if (fields.length(i) > 0 && fields.bytes()[fields.starts()[i]] == ' ') {
        paddedValue = Printable.quote(fields.text(i)) + " at " + source.place(input, line);
      }
    }
  }

  /** Returns the sampled times, each with its file and line. */
  public Map<String, String> times() {
    return times;
  }

  /** Returns the names in sampled records that each have their own, as JSON's do. */
  public List<String> looseNames() {
    return List.copyOf(looseNames);
  }

  /**
   * Returns a sampled value that starts with a space, as after a comma and a space, with its place.
   */
  public Optional<String> paddedValue() {
    return Optional.ofNullable(paddedValue);
  }

  public boolean hasRecords() {
    return hasRecords;
  }
}
