package io.saltload.model;

import io.saltload.ledger.WriteKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command is to do. Each time that it takes a place in the order, that is a {@link Deed}.
 */
final class Intent {
  final WriteKind kind;

  /** The command line, without the options that may differ from run to run. */
  final String line;

  Map<Place, String> cells = Map.of();
  @Nullable Area clears;
  boolean hasBadRecord;

  /** Under a template, no write can be told from another by its times. */
  boolean meetsAll;

  /** The intent that had the same file, before that was changed. */
  @Nullable Intent replacesFileOf;

  boolean fileHasChanged;

  /** For an undo. */
  @Nullable Deed target;

  Intent(WriteKind kind, String line) {
    this.kind = kind;
    this.line = line;
  }

  @Override
  public String toString() {
    return line + (cells.isEmpty() ? "" : " " + cells) + (hasBadRecord ? " and a bad record" : "");
  }
}
