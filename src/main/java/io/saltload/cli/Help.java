package io.saltload.cli;

import java.util.Comparator;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Help for the terminal. */
final class Help {
  private static final int WIDTH = 100;
  private static final int INDENT = 32;
  static final String GENERIC =
      "Hadoop's generic options (-D, -conf, -fs, -libjars, -files) work too.";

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
            command.summary + ".\n\nUsage: " + program + " " + command.word() + " [OPTIONS]\n\n");
    for (Flag flag : command.flags()) {
      String description =
          WordUtils.wrap(flag.description, WIDTH - INDENT, "\n" + " ".repeat(INDENT), false);
      text.append(
          String.format("  %-" + (INDENT - 2) + "s%s%n", flag + " " + flag.value, description));
    }
    text.append("\n" + GENERIC + "\n\nExamples:\n");
    command.examples.forEach(
        example -> text.append("  ").append(program).append(' ').append(example).append('\n'));
    return text.toString();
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
