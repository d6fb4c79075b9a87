package io.saltload.input.record;

import java.util.Locale;

/** What a user may accept with --allow, where a command would otherwise refuse. */
public enum Allow {
  RAW_FILES,
  PARTIAL_INPUT,
  NESTED_RECORDS,
  ABSENT_COLUMNS,
  COLON_NAMES,
  OTHER_KEYS,
  PLAIN_TEXT,
  NO_KEYS,
  LATEST_VERSIONS,
  NEW_TTL,
  NO_LABELS,
  KNOWN_RECORDS,
  POSSIBLE_REPEATS;

  /** Returns the option as a message names it. */
  public String option() {
    return "--allow " + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
