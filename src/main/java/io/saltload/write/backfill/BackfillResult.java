package io.saltload.write.backfill;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.Counts;
import io.saltload.proof.Hidden;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.load.LoadFigures;
import io.saltload.write.load.LoadResult;
import io.saltload.write.load.plan.LoadOptions;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What a backfill did: each window's result, and their sums. */
public final class BackfillResult extends Outcome {
  /** One window and what became of it. */
  public static final class Window {
    public final TimeWindow span;
    public final LoadResult result;

    Window(TimeWindow span, LoadResult result) {
      this.span = span;
      this.result = result;
    }
  }

  public final List<Window> windows;

  /** Each record once, however many windows have read it. */
  public final Counts counts;

  public final SortedMap<String, String> filesHeld = new TreeMap<>();

  /** Whether nothing failed, and all that was loaded is verified. */
  public final boolean verified;

  /** The load's id, if the windows had only one between them. */
  public final @Nullable String loadId;

  /** The lesser proof, if any window had only that. */
  public final Verdict.@Nullable Method proof;

  public final Hidden hidden;
  public final boolean dryRun;
  public final long overwritten;
  public final @Nullable Long removed;
  public final List<String> laterWrites;

  BackfillResult(
      TableName table,
      Status status,
      Steps steps,
      Spread spread,
      List<Window> windows,
      Counts counts,
      LoadOptions options) {
    super(table, status, steps, spread);
    this.windows = windows;
    this.counts = counts;
    windows.forEach(window -> filesHeld.putAll(window.result.figures.filesHeld));
    verified =
        failure == null
            && windows.stream().anyMatch(window -> window.result.verified)
            && windows.stream()
                .allMatch(window -> window.result.verified || window.result.figures.proof == null);
    List<String> ids =
        windows.stream()
            .flatMap(window -> Stream.ofNullable(window.result.figures.loadId))
            .distinct()
            .collect(toList());
    loadId = ids.size() == 1 ? ids.get(0) : null;
    proof =
        loads(windows)
            .flatMap(load -> Stream.ofNullable(load.proof))
            .max(Comparator.naturalOrder())
            .orElse(null);
    hidden = loads(windows).map(load -> load.hidden).reduce(Hidden.NONE, Hidden::plus);
    overwritten =
        loads(windows).mapToLong(load -> load.overwritten == null ? 0 : load.overwritten).sum();
    dryRun = options.dryRun;
    removed =
        options.replace || loads(windows).anyMatch(load -> load.removed != null)
            ? Long.valueOf(
                loads(windows).mapToLong(load -> load.removed == null ? 0 : load.removed).sum())
            : null;
    laterWrites = laterWrites(windows.stream());
  }

  static Counts sum(List<Window> windows) {
    Counts sum = new Counts();
    loads(windows).forEach(load -> sum.add(load.counts.own()));
    return sum;
  }

  static List<String> laterWrites(Stream<Window> windows) {
    return windows
        .flatMap(window -> window.result.laterWrites.stream())
        .distinct()
        .collect(toList());
  }

  /** Returns each successful load once, though several windows may have found the same. */
  private static Stream<LoadFigures> loads(List<Window> windows) {
    Set<String> seen = new HashSet<>();
    return windows.stream()
        .filter(
            window -> window.result.failure == null || !window.result.figures.filesHeld.isEmpty())
        .map(window -> window.result.figures)
        .filter(load -> load.loadId == null || seen.add(load.loadId));
  }
}
