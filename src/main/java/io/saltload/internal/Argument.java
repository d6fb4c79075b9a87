package io.saltload.internal;

/** Something that a caller passed, in a message. The command line names its own option instead. */
public enum Argument {
  TABLE("the table's name"),
  BUCKETS("the number of buckets"),
  REGIONS("the number of regions"),
  FAMILY("the family"),
  CURSOR("the cursor"),
  ID_VALUE("an id value"),
  TIME_AND_ID("the query's times and ids");

  private final String words;

  Argument(String words) {
    this.words = words;
  }

  @Override
  public String toString() {
    return words;
  }
}
