package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.shuffle.RangePartitioner;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * Takes Hadoop's generic options from anywhere on the command line; Hadoop reads only leading ones.
 */
final class GenericOptions {
  private static final Pattern WITH_VALUE =
      Pattern.compile("--?(D|conf|fs|jt|libjars|files|archives|tokenCacheFile)");

  private GenericOptions() {}

  /** Applies the generic options to the configuration, and returns the other words. */
  static List<String> apply(List<String> words, Configuration conf) {
    List<String> generic = new ArrayList<>();
    List<String> own = new ArrayList<>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (WITH_VALUE.matcher(word).matches()) {
        if (!rest.hasNext()) {
          throw badOptions("%s needs a value", word);
        }
        String value = rest.next();
        if (word.endsWith("conf") && !new File(value).isFile()) {
          throw badOptions("-conf %s is not a file", value);
        }
        generic.addAll(List.of(word.replace("--", "-"), value));
      } else if (word.startsWith("-D") && word.contains("=")) {
        generic.addAll(List.of("-D", word.substring(2)));
      } else {
        own.add(word);
        boolean valueFollows =
            word.startsWith("--")
                && Flag.named(word.substring(2)).filter(flag -> !flag.isSwitch()).isPresent();
        if (valueFollows && rest.hasNext()) {
          own.add(rest.next());
        }
      }
    }
    String[] sources = conf.getPropertySources(MRJobConfig.NUM_REDUCES);
    try {
      if (!new GenericOptionsParser(conf, generic.toArray(String[]::new)).isParseSuccessful()) {
        throw badOptions("Cannot use the generic options %s", generic);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw badOptions("Cannot use a generic option: %s", e.getMessage());
    }
    if (!Arrays.equals(sources, conf.getPropertySources(MRJobConfig.NUM_REDUCES))
        || generic.stream().anyMatch(word -> word.startsWith(MRJobConfig.NUM_REDUCES + "="))) {
      conf.set(RangePartitioner.STATED_REDUCERS, conf.get(MRJobConfig.NUM_REDUCES));
    }
    return own;
  }
}
