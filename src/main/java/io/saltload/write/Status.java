package io.saltload.write;

/** How a command ended. The words are a contract with schedulers and scripts. */
public enum Status {
  LOADED("loaded"),
  ALREADY_LOADED("already-loaded"),
  DRY_RUN("dry-run"),
  EMPTY("empty"),
  BUILT("built"),
  /**
   * A window that was not tried, since the replace that it belongs to was refused, or it must
   * follow one that failed.
   */
  SKIPPED("skipped"),
  COUNTED("counted"),
  VERIFIED("verified"),
  CREATED("created"),
  EXISTS("exists"),
  DELETED("deleted"),
  UNDONE("undone"),
  CLEANED("cleaned"),
  EXPORTED("exported"),
  MISMATCH("mismatch"),
  FAILED("failed");

  public final String word;

  Status(String word) {
    this.word = word;
  }
}
