package io.saltload.job;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** Saltload's own defaults for Hadoop's and HBase's settings. */
public final class Settings {
  private Settings() {}

  /** Sets a value, unless a site file or the user has. */
  public static void prefer(Configuration conf, String key, Object value) {
    if (!isChosen(conf, key)) {
      conf.set(key, value.toString());
    }
  }

  /** Returns whether a setting comes from anywhere but the stock defaults. */
  public static boolean isChosen(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null
        && Arrays.stream(sources).noneMatch(source -> source.endsWith("-default.xml"));
  }
}
