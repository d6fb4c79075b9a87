package io.saltload.internal.key;

/**
 * One of Saltload's own formats. Each starts a key with {@code SS-}, its salt; nothing outside a
 * format knows what follows.
 */
public interface SaltedFormat extends KeyFormat {
  /**
   * Returns a key with room for the salt, which is not yet written.
   *
   * @throws IllegalArgumentException if no key can hold the time
   */
  byte[] unsalted(long millis, RowId id);

  /** Returns the hash that picks a key's bucket. */
  int hash(byte[] key);

  /**
   * Returns the bound that those of the rows that lie with this one sort below, if before this
   * time.
   */
  byte[] bound(byte[] key, long millis);

  /** Returns a regular expression that matches the whole keys whose ids match this one. */
  String patternOf(String idPattern);
}
