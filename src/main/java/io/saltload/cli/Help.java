package io.saltload.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Help for the terminal. */
final class Help {
  private static final int WIDTH = 100;
  private static final int INDENT = 32;
  static final String GENERIC =
      "Hadoop's generic options (-D, -conf, -fs, -libjars, -files) work too.";

  /** What a load's help shows first. */
  private static final List<Flag> COMMON =
      List.of(
          Flag.TABLE,
          Flag.INPUT,
          Flag.TIME,
          Flag.ID,
          Flag.ZONE,
          Flag.ONLY_NEW,
          Flag.REPLACE,
          Flag.FROM,
          Flag.TO,
          Flag.MAX_REJECTS,
          Flag.DRY_RUN,
          Flag.JSON);

  /** The titles of the other options, by the first that {@link Flag} declares of each group. */
  private static final NavigableMap<Flag, String> GROUPS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry(Flag.TABLE, "Tables and sources"),
              Map.entry(Flag.TIME, "Times and ids"),
              Map.entry(Flag.FORMAT, "Reading files"),
              Map.entry(Flag.COLUMNS, "Records and cells"),
              Map.entry(Flag.REPLACE, "Replacing and undoing"),
              Map.entry(Flag.ONLY_NEW, "Feeds"),
              Map.entry(Flag.MODE, "Running"),
              Map.entry(Flag.BUCKETS, "A new table"),
              Map.entry(Flag.EVERY, "Windows"),
              Map.entry(Flag.OLDER_THAN, "Choosing and reading rows"),
              Map.entry(Flag.JOB, "Every command")));

  private Help() {}

  static String overview(String program) {
    StringBuilder text =
        new StringBuilder(
            "Saltload bulk-loads time-stamped records into HBase under salted keys, and proves that"
                + " they arrived.\n\n");
    text.append("Usage: " + program + " COMMAND [OPTIONS]\n\n");
    for (Command command : Command.values()) {
      text.append(String.format("  %-10s%s%n", command.word(), command.summary));
    }
    text.append("\nExample:\n  " + program + " " + Command.LOAD.examples.get(0) + "\n\n");
    return text
        + "COMMAND --help shows its options and more examples.\n"
        + "Exit codes: 0 done, 1 the cluster failed, 2 bad options, 3 bad data, 4 mismatch, 5"
        + " nothing there.\n";
  }

  static String of(Command command, String program) {
    StringBuilder text =
        new StringBuilder(
            command.summary
                + ".\n\nUsage: "
                + program
                + " "
                + command.word()
                + " [OPTIONS]"
                + (command == Command.IMPORTTSV ? " TABLE INPUT" : "")
                + "\n\n");
    if (command.takes(Flag.TIME)) {
      Set<Flag> rest = EnumSet.copyOf(command.flags());
      text.append("Common options:\n");
      COMMON.stream().filter(rest::remove).forEach(flag -> text.append(lineOf(flag)));
      grouped(rest)
          .forEach(
              (title, flags) ->
                  text.append("\n" + title + ":\n")
                      .append(flags.stream().map(Help::lineOf).collect(joining())));
    } else {
      command.flags().forEach(flag -> text.append(lineOf(flag)));
    }
    text.append("\n" + GENERIC + "\n\nExamples:\n");
    command.examples.forEach(
        example -> text.append("  ").append(program).append(' ').append(example).append('\n'));
    return text.toString();
  }

  static Map<String, List<Flag>> grouped(Set<Flag> flags) {
    return flags.stream()
        .collect(
            Collectors.groupingBy(
                flag -> requireNonNull(GROUPS.floorEntry(flag)).getValue(),
                LinkedHashMap::new,
                toList()));
  }

  private static String lineOf(Flag flag) {
    String description =
        WordUtils.wrap(flag.description, WIDTH - INDENT, "\n" + " ".repeat(INDENT), false);
    return String.format("  %-" + (INDENT - 3) + "s %s%n", flag + " " + flag.value, description);
  }

  /** Returns a hint at the nearest word, or at help if none is near. */
  static String nearest(String typed, Stream<String> words) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    ToIntFunction<String> from =
        word -> word.startsWith(typed) || typed.startsWith(word) ? 2 : distance.apply(typed, word);
    return words
        .min(Comparator.comparingInt(from))
        .filter(word -> from.applyAsInt(word) <= 1 + typed.length() / 3)
        .map(word -> "did you mean " + word + "?")
        .orElse("see --help");
  }
}
