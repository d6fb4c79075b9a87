package io.saltload.cli;

import java.util.EnumSet;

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
            + "In a list, `\\,` stands for a comma. `COMMAND --help` shows which options a command"
            + " takes.\n");
    Help.grouped(EnumSet.allOf(Flag.class))
        .forEach(
            (title, flags) -> {
              text.append("\n## " + title + "\n\n");
              flags.forEach(
                  flag ->
                      text.append(
                          "- `"
                              + (flag + " " + flag.value).strip()
                              + "`: "
                              + flag.description
                              + "\n"));
            });
    return text.toString();
  }
}
