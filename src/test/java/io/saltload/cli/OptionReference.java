package io.saltload.cli;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.List;

/** Writes the manual's option reference from the declarations that help comes from. */
final class OptionReference {
  private OptionReference() {}

  static String page() {
    StringBuilder text =
        new StringBuilder(
            "# Commands and options\n\n"
                + "<!-- Generated from Flag and Command; docs/development.md says how. -->\n\n"
                + "| command | does |\n"
                + "| --- | --- |\n");
    for (Command command : Command.values()) {
      text.append("| `")
          .append(command.word())
          .append("` | ")
          .append(command.summary)
          .append(" |\n");
    }
    text.append(
        "\n"
            + Help.GENERIC
            + "\n"
            + "In a list, `\\,` stands for a comma inside a name. `backfill` takes every option of"
            + " `load`.\n\n"
            + "| option | commands | meaning |\n"
            + "| --- | --- | --- |\n");
    for (Flag flag : Flag.values()) {
      List<String> commands =
          Arrays.stream(Command.values())
              .filter(command -> command.takes(flag))
              .map(Command::word)
              .collect(toList());
      String used =
          commands.size() == Command.values().length
              ? "all"
              : String.join(", ", commands).replace("load, backfill", "load");
      text.append("| `")
          .append((flag + " " + flag.value).strip().replace("|", "\\|"))
          .append("` | ")
          .append(used)
          .append(" | ")
          .append(flag.description)
          .append(" |\n");
    }
    return text.toString();
  }
}
