package io.saltload.build;

import static java.util.stream.Collectors.toSet;

import io.saltload.input.record.Input;
import io.saltload.ledger.FileContent;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a build has found in one of its inputs. */
public final class FileFindings {
  public final Input input;
  public long read;
  public long rejected;

  /** With its place. */
  public @Nullable String firstReject;

  /** The first that this input is to blame for. */
  public @Nullable String conflict;

  /** Whether it has records outside the window. */
  public boolean isPartlyTaken;

  public final FileContent content = new FileContent();

  /** Those of each slice, which most files share. */
  final Set<Set<String>> columns = Collections.newSetFromMap(new IdentityHashMap<>(1));

  FileFindings(Input input) {
    this.input = input;
  }

  public Set<String> columns() {
    return columns.stream().flatMap(Set::stream).collect(toSet());
  }
}
