package io.saltload.bench;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.local.Launcher;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The bench command. */
public final class Bench {
  private static final int FEWEST_ROWS = 1000;
  private static final int MOST_ROWS = 200_000_000;
  private static final String USAGE =
      "Usage: ./run.sh bench [--rows N] [--repeat N] [--suite"
          + " load|shapes|keys|scale|feed|undo|regions|codecs|read|phoenix|spark] [--heap SIZE]"
          + " [--beside CHECKOUT] [--json]";

  private Bench() {}

  public static void main(String[] args) {
    Launcher.runAndExit(() -> run(args));
  }

  private static void run(String[] args) throws IOException {
    CommandLine line;
    Suite suite;
    int rows;
    int rounds;
    try {
      Options options =
          new Options().addOption(null, "json", false, "").addOption(null, "help", false, "");
      List.of("rows", "repeat", "suite", "heap", "beside")
          .forEach(name -> options.addOption(null, name, true, ""));
      line = new DefaultParser().parse(options, args);
      suite = Suite.valueOf(line.getOptionValue("suite", "load").toUpperCase(Locale.ROOT));
      rows = Integer.parseInt(line.getOptionValue("rows", "1000000"));
      rounds = Integer.parseInt(line.getOptionValue("repeat", "1"));
    } catch (ParseException | IllegalArgumentException e) {
      throw badOptions("%s. %s", e.getMessage(), USAGE);
    }
    if (line.hasOption("help")) {
      System.out.println(USAGE);
      return;
    }
    if (rows < FEWEST_ROWS || rows > MOST_ROWS || rounds < 1) {
      throw badOptions("Pass --rows from %d to %d, and --repeat from 1", FEWEST_ROWS, MOST_ROWS);
    }
    Figures figures = new Figures();
    try (Rig rig = new Rig(line.getOptionValue("heap", "1g"), line.getOptionValue("beside"))) {
      Suite.Round round = suite.prepare(rig, rows);
      for (int i = 0; i < rounds; i++) {
        round.measure(figures);
      }
    }
    System.out.print(
        line.hasOption("json")
            ? figures.json(new Dataset(Dataset.Shape.ORDERED, rows, 0)) + "\n"
            : figures.text());
  }
}
