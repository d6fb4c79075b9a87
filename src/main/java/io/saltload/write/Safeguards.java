package io.saltload.write;

import static java.util.stream.Collectors.joining;

import io.saltload.input.record.Allow;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the user said about what a write may overwrite, delete, lose or leave behind. */
public final class Safeguards {
  public static final Safeguards DEFAULT = new Safeguards(true, null, Set.of());

  public final boolean savesForUndo;
  public final @Nullable Allowance mostRemoved;
  private final Set<Allow> allowed;

  public Safeguards(boolean savesForUndo, @Nullable Allowance mostRemoved, Set<Allow> allowed) {
    this.savesForUndo = savesForUndo;
    this.mostRemoved = mostRemoved;
    this.allowed = allowed;
  }

  public boolean allows(Allow risk) {
    return allowed.contains(risk);
  }

  /** Returns the names of what is allowed, in a fixed order. */
  public String allowedNames() {
    return allowed.stream().map(Allow::name).sorted().collect(joining(","));
  }

  public Safeguards savingNothing() {
    return new Safeguards(false, mostRemoved, allowed);
  }
}
