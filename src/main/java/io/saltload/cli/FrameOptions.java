package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.internal.Printable;
import io.saltload.write.UpkeepOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The options of a DataFrame's reader or writer. They have the command line's names, and one with a
 * dot in its name is a setting.
 */
public final class FrameOptions {
  /** What a load takes only for files or tables, and what is Spark's to see to. */
  private static final Set<Flag> NOT_FOR_A_WRITE =
      Stream.of(
              EnumSet.range(Flag.INPUT, Flag.KEY_PATTERN),
              EnumSet.range(Flag.FORMAT, Flag.LINE_PATTERN),
              EnumSet.range(Flag.ONLY_NEW, Flag.MIN_AGE),
              EnumSet.range(Flag.JSON, Flag.HELP))
          .flatMap(Set::stream)
          .collect(toSet());

  private final Map<String, String> given;
  private final Configuration conf;

  /** Puts the settings among the options in the configuration. */
  public FrameOptions(Map<String, String> given, Configuration conf) {
    this.given = given;
    this.conf = conf;
    given.forEach(
        (name, value) -> {
          if (name.contains(".")) {
            conf.set(name, value);
          }
        });
  }

  /** Returns the rows that a read is of. */
  public UpkeepOptions ofRead() {
    return OptionReader.chosenRows(parse(Command.SCAN, "read", Command.ROWS::contains, List.of()));
  }

  Arguments ofWrite(boolean replaces) {
    return parse(
        Command.LOAD,
        "write",
        flag -> Command.LOAD.takes(flag) && !NOT_FOR_A_WRITE.contains(flag),
        replaces ? List.of(Flag.REPLACE.toString()) : List.of());
  }

  private Arguments parse(
      Command command, String use, Predicate<Flag> takes, List<String> implied) {
    List<String> words = new ArrayList<>(implied);
    given.forEach(
        (name, value) -> {
          if (name.contains(".")) {
            return;
          }
          Flag flag =
              Flag.named(name.toLowerCase(Locale.ROOT))
                  .filter(takes)
                  .orElseThrow(() -> unknown(name, use, takes));
          // Spark keeps one value for each name.
          for (String item : flag.repeats() ? value.split("\n", -1) : new String[] {value}) {
            words.add(flag + "=" + item);
          }
        });
    Arguments args = new Arguments(command, words, conf);
    for (Flag flag : Flag.values()) {
      if (args.has(flag) && !takes.test(flag)) {
        throw badOptions(
            "%s sets %s, which a DataFrame's %s does not take; leave it out there",
            args.text(Flag.JOB), flag.word(), use);
      }
    }
    return args;
  }

  private static SaltloadException unknown(String name, String use, Predicate<Flag> takes) {
    if (name.equals("path")) {
      return badOptions(
          "A DataFrame's write has no path, and makes no table in Spark's catalog; name HBase's"
              + " table in the option table, and call save()");
    }
    String hint = Help.nearest(name, Arrays.stream(Flag.values()).filter(takes).map(Flag::word));
    return badOptions(
        "A DataFrame's %s has no option %s; %s",
        use, Printable.quote(name), hint.replace("--help", "docs/spark.md"));
  }
}
