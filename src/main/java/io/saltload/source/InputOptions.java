package io.saltload.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the user said that files are to be read. What is null is worked out for each file. */
public final class InputOptions {
  public @Nullable Format format;
  public @Nullable Character delimiter;
  public @Nullable Boolean quotes;
  public String encoding = "UTF-8";
  public List<String> fieldNames = List.of();
  public int skipLines;
  public @Nullable String nullText;
  public List<String> timeColumns = List.of();
  public List<String> timeFormats = List.of();
  public String zone = "Z";
}
