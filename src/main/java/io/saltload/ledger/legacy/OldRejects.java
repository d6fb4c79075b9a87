package io.saltload.ledger.legacy;

import java.util.List;
import org.apache.commons.io.FilenameUtils;

/** Release 0.1's rejects, whose reasons name the input file and not the one that keeps them. */
public final class OldRejects {
  private OldRejects() {}

  /** Returns the names that the file with an input file's rejects may have. */
  public static List<String> namesFor(String inputFile) {
    String name = FilenameUtils.getName(inputFile);
    return List.of(name, name.replaceFirst("\\.(gz|bz2|deflate)$", ""));
  }
}
