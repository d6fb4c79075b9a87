package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.record.Allow;
import io.saltload.input.record.Names;
import io.saltload.input.time.TimeInference;
import io.saltload.internal.Printable;
import io.saltload.internal.key.TimeWindow;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One command's options, from its flags and its job file. */
final class Arguments {
  private static final Pattern SET_SWITCH = Pattern.compile("--([a-z-]+)=(.*)");

  final Command command;
  final Configuration conf;
  final ZoneId zone;

  /** The words that belong to no option, which only importtsv takes. */
  final List<String> operands;

  private final Map<Flag, List<String>> values = new EnumMap<>(Flag.class);

  Arguments(Command command, List<String> words, Configuration conf) {
    this.command = command;
    this.conf = conf;
    List<String> plain = new ArrayList<>();
    for (String word : words) {
      Matcher set = SET_SWITCH.matcher(word);
      Flag flag =
          set.matches() ? Flag.named(set.group(1)).filter(Flag::isSwitch).orElse(null) : null;
      if (flag == null) {
        plain.add(word);
      } else if (!set.group(2).matches("(?i)true|false")) {
        throw badOptions(
            "Cannot use %s; %s takes no value but true or false", Printable.quote(word), flag);
      } else {
        plain.add(flag.toString());
        values.computeIfAbsent(flag, unused -> new ArrayList<>()).add(set.group(2));
      }
    }
    CommandLine line = parse(plain);
    operands = line.getArgList();
    for (Option option : line.getOptions()) {
      Flag flag = Flag.named(option.getLongOpt()).orElseThrow();
      values.computeIfAbsent(flag, unused -> new ArrayList<>()).addAll(option.getValuesList());
    }
    String job = text(Flag.JOB);
    if (job != null) {
      // One job file serves load, scan and verify alike; each takes what it knows.
      Map<Flag, List<String>> inFile = JobFile.read(job, conf);
      inFile.forEach(
          (flag, given) -> {
            if (takesFromFile(flag, inFile)) {
              values.putIfAbsent(flag, given);
            }
          });
    }
    refuseTogether(Flag.ID_VALUE, Flag.WHERE);
    zone = parseZone();
  }

  private boolean takesFromFile(Flag flag, Map<Flag, List<String>> inFile) {
    if (!command.takes(flag)) {
      return false;
    }
    if (command == Command.STATUS) {
      return flag != Flag.INPUT && flag != Flag.LOAD_ID;
    }
    if (command.takes(Flag.INPUT)) {
      boolean replaces = isOn(Flag.REPLACE, states(Flag.REPLACE) ? values : inFile);
      return flag == Flag.MAX_REMOVED
          ? replaces || states(Flag.ON_CHANGE) || inFile.containsKey(Flag.ON_CHANGE)
          : replaces || (flag != Flag.ID_VALUE && flag != Flag.WHERE);
    }
    // What a feed's file says of its loads must never choose the rows or writes that go.
    boolean removes = command == Command.DELETE || command == Command.UNDO;
    boolean ofFeed = inFile.containsKey(Flag.INPUT) || inFile.containsKey(Flag.SOURCE_TABLE);
    return flag != Flag.COLUMNS
        && !(ofFeed && flag == Flag.FORMAT)
        && !(removes
            && ofFeed
            && List.of(Flag.FROM, Flag.TO, Flag.OLDER_THAN, Flag.ID_VALUE, Flag.WHERE, Flag.LOAD_ID)
                .contains(flag));
  }

  private CommandLine parse(List<String> words) {
    Options options = new Options();
    for (Flag flag : command.flags()) {
      int valueCount =
          flag.isSwitch() ? Option.UNINITIALIZED : flag.repeats() ? Option.UNLIMITED_VALUES : 1;
      options.addOption(Option.builder().longOpt(flag.word()).numberOfArgs(valueCount).build());
    }
    // The parser would take a mistyped option for one more input path.
    for (String word : words) {
      if (word.matches("--[a-z].*") && !options.hasLongOption(word.split("=", 2)[0])) {
        throw unknown(word);
      }
    }
    try {
      CommandLine line =
          DefaultParser.builder()
              .setAllowPartialMatching(false)
              .setStripLeadingAndTrailingQuotes(false)
              .build()
              .parse(options, words.toArray(String[]::new));
      if (!line.getArgList().isEmpty() && command != Command.IMPORTTSV) {
        throw badOptions(
            "%s belongs to no option; quote a value that holds spaces, or see --help",
            Printable.quote(line.getArgList().get(0)));
      }
      return line;
    } catch (UnrecognizedOptionException e) {
      throw unknown(e.getOption());
    } catch (MissingArgumentException e) {
      throw badOptions(
          "--%s needs a value: %s",
          e.getOption().getLongOpt(), Flag.named(e.getOption().getLongOpt()).orElseThrow().value);
    } catch (ParseException e) {
      throw badOptions("%s; see --help", e.getMessage());
    }
  }

  private SaltloadException unknown(String word) {
    String name = word.split("=", 2)[0];
    Optional<Flag> elsewhere = Flag.named(name.replaceFirst("^--", ""));
    if (elsewhere.isPresent()) {
      return badOptions(
          "%s has no option %s; it belongs to %s",
          command.word(),
          name,
          Arrays.stream(Command.values())
              .filter(other -> other.takes(elsewhere.get()))
              .map(Command::word)
              .collect(joining(", ")));
    }
    String hint = Help.nearest(name, command.flags().stream().map(Flag::toString));
    return badOptions("%s has no option %s; %s", command.word(), name, hint);
  }

  /** Returns whether an option has a value, or a switch is on. */
  boolean has(Flag flag) {
    return isOn(flag, values);
  }

  /** Returns whether it is given at all, even as a switch that is off. */
  boolean states(Flag flag) {
    return values.containsKey(flag);
  }

  private static boolean isOn(Flag flag, Map<Flag, List<String>> given) {
    return given.containsKey(flag)
        && !(flag.isSwitch() && given.get(flag).stream().anyMatch("false"::equalsIgnoreCase));
  }

  List<String> all(Flag flag) {
    return values.getOrDefault(flag, List.of());
  }

  @Nullable String text(Flag flag) {
    if (new HashSet<>(all(flag)).size() > 1) {
      throw badOptions("%s is given more than once; give one value: %s", flag, flag.value);
    }
    return has(flag) ? all(flag).get(0) : null;
  }

  String text(Flag flag, String otherwise) {
    return Objects.requireNonNullElse(text(flag), otherwise);
  }

  void require(Flag... flags) {
    for (Flag flag : flags) {
      if (all(flag).stream().allMatch(String::isBlank)) {
        throw badOptions("%s needs %s %s; see --help", command.word(), flag, flag.value);
      }
    }
  }

  void refuseTogether(Flag... flags) {
    List<String> given =
        Arrays.stream(flags).filter(this::has).map(Flag::toString).collect(toList());
    if (given.size() > 1) {
      throw badOptions("%s contradict each other; pass only one", String.join(" and ", given));
    }
  }

  /** Returns the comma-separated items of an option, as they were typed. */
  List<String> items(Flag flag) {
    return all(flag).stream()
        .flatMap(value -> Arrays.stream(value.split("(?<!\\\\),", -1)))
        .map(item -> item.replace("\\,", ","))
        .collect(toList());
  }

  /** Returns an option's column names. An empty value names none. */
  List<String> names(Flag flag) {
    List<String> names = items(flag).stream().map(String::strip).collect(toList());
    if (names.equals(List.of(""))) {
      return List.of();
    }
    if (names.contains("") || new HashSet<>(names).size() < names.size()) {
      throw badOptions(
          "%s has an empty or repeated name in %s; name each column once", flag, Names.show(names));
    }
    return names;
  }

  @Nullable Integer number(Flag flag, int least, int most) {
    String text = text(flag);
    if (text == null) {
      return null;
    }
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
      throw badOptions(
          "Cannot use %s %s; pass a whole number from %d to %d",
          flag, Printable.quote(text), least, most);
    }
    return Integer.valueOf(text);
  }

  @Nullable Duration duration(Flag flag) {
    String text = text(flag);
    if (text == null) {
      return null;
    }
    if (!text.matches("0|\\d{1,7}[smhd]")) {
      throw badOptions(
          "Cannot use %s %s; pass seconds, minutes, hours or days, as in 90s, 5m, 12h or 30d",
          flag, Printable.quote(text));
    }
    return text.equals("0")
        ? Duration.ZERO
        : Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
  }

  <E extends Enum<E>> Optional<E> choice(Flag flag, Class<E> choices) {
    return Optional.ofNullable(text(flag)).map(text -> choice(flag, choices, text));
  }

  Set<Allow> allowed() {
    return names(Flag.ALLOW).stream()
        .map(name -> choice(Flag.ALLOW, Allow.class, name))
        .collect(toSet());
  }

  private static <E extends Enum<E>> E choice(Flag flag, Class<E> choices, String text) {
    for (E choice : choices.getEnumConstants()) {
      if (word(choice).equalsIgnoreCase(text)) {
        return choice;
      }
    }
    String words =
        Arrays.stream(choices.getEnumConstants()).map(Arguments::word).collect(joining(", "));
    throw badOptions("Cannot use %s %s; pass one of %s", flag, Printable.quote(text), words);
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private ZoneId parseZone() {
    try {
      return ZoneId.of(text(Flag.ZONE, "Z")).normalized();
    } catch (DateTimeException e) {
      throw badOptions(
          "Cannot use --zone %s; pass a name such as America/Denver, or an offset such as -07:00",
          Printable.quote(text(Flag.ZONE, "")));
    }
  }

  Optional<Instant> time(Flag flag) {
    return Optional.ofNullable(text(flag))
        .map(
            text ->
                TimeInference.readOption(
                    flag.toString(), text, all(Flag.TIME_FORMAT), zone, centuryStart()));
  }

  long millis(Flag flag, long otherwise) {
    return time(flag).map(Instant::toEpochMilli).orElse(otherwise);
  }

  @Nullable Integer centuryStart() {
    return number(Flag.CENTURY_START, 1, 2187);
  }

  TimeWindow window() {
    TimeWindow window =
        new TimeWindow(
            millis(Flag.FROM, TimeWindow.ALL.from()), millis(Flag.TO, TimeWindow.ALL.to()));
    boolean emptyIsFine = command == Command.SCAN;
    if (window.from() > window.to() || (window.from() == window.to() && !emptyIsFine)) {
      throw badOptions(
          "The window %s is empty; --from must be before --to, which is exclusive", window);
    }
    return window;
  }
}
