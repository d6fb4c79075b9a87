package io.saltload.build.changes;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** What some reducers have found of records that come again in another file. */
public final class Returns {
  /** What a file may show. */
  public enum Sign {
    /** A record was passed over, though a delete of all rows of its time has removed its row. */
    DELETED_TIME,
    /** The same, for a delete of some times and ids. */
    DELETED_ROW,
    /** A record was passed over, though its row is gone for no reason that the ledger shows. */
    GONE,
    /** A record was passed over, though it may change a later value from a feed back. */
    OUTDATED,
    /** The same, for a record that its original had too. */
    OUTDATED_IN_ORIGINAL,
    /** A record that may be a repeat is written over a correction. */
    REVERTS,
    /** The same, where new records often do that too. */
    REVERTS_IF_OLD,
    /** A record is just what a load without a list has stored. */
    AS_STORED,
    /** It has changed or dropped a record of its original. */
    EDITED
  }

  /** A record's time, and the timestamp of the write that it is held against. */
  public static final class Example {
    public final long millis;
    public final long write;

    private Example(long millis, long write) {
      this.millis = millis;
      this.write = write;
    }
  }

  /** Times at which records seem new, in rows that a correction may have changed. */
  public final TreeSet<Long> exposed = new TreeSet<>();

  private final Map<Sign, Map<Integer, Example>> signs = new EnumMap<>(Sign.class);

  void note(int file, Sign sign, long millis, long write) {
    signs
        .computeIfAbsent(sign, unused -> new HashMap<>())
        .merge(
            file,
            new Example(millis, write),
            (one, other) -> one.millis <= other.millis ? one : other);
  }

  public Optional<Example> find(int file, Sign sign) {
    return Optional.ofNullable(signs.getOrDefault(sign, Map.of()).get(file));
  }

  void add(Returns other) {
    exposed.addAll(other.exposed);
    other.signs.forEach(
        (sign, files) -> files.forEach((file, one) -> note(file, sign, one.millis, one.write)));
  }
}
