package io.saltload.internal.key;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.saltload.SaltloadException;
import io.saltload.internal.DatePatterns;
import io.saltload.internal.Printable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a key template, and points at the place of any mistake. */
final class TemplateParser {
  private static final Pattern TOKEN = Pattern.compile("([^{}]+)|\\{([^{}]*)}");
  private static final Pattern STRAY_ESCAPE = Pattern.compile("\\\\(?!x\\p{XDigit}{2})");

  final List<TemplatePart> parts = new ArrayList<>();
  final List<String> columns = new ArrayList<>();
  private final String text;
  private final ZoneId zone;

  TemplateParser(String text, ZoneId zone) {
    this.text = text;
    this.zone = zone;
    Matcher escape = STRAY_ESCAPE.matcher(text);
    if (escape.find()) {
      throw mistake(
          escape.start(),
          "a backslash must start a byte such as \\x00; a backslash itself is \\x5C");
    }
    Matcher token = TOKEN.matcher(text);
    int last = 0;
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.region(at, text.length()).lookingAt()) {
        throw mistake(
            at,
            text.charAt(at) == '{'
                ? "this brace is not closed; a brace in the key is \\x7B"
                : "this brace closes nothing; a brace in the key is \\x7D");
      }
      last = at;
      parts.add(
          token.group(1) != null
              ? new TemplatePart(token.group(1), "", -1, List.of())
              : part(token.group(2), at + 1));
    }
    if (parts.stream().noneMatch(part -> part.column >= 0 || part.isTime)) {
      throw mistake(0, "every row would have the same key; put a column in braces, as in {id}");
    }
    if (parts.get(parts.size() - 1).source.equals(TemplatePart.REST)) {
      throw mistake(last + 1, "nothing stands to the right of @rest");
    }
  }

  private TemplatePart part(String inside, int start) {
    String[] words = inside.split("\\|", -1);
    String source = words[0].strip();
    boolean isColumn = !source.equals(TemplatePart.TIME) && !source.equals(TemplatePart.REST);
    if (source.isEmpty() || (isColumn && source.startsWith("@"))) {
      throw mistake(
          start, "braces must start with a column, @time or @rest; a name's own @ is \\x40");
    }
    List<TemplateStep> steps = new ArrayList<>();
    for (int i = 1, at = start + words[0].length() + 1;
        i < words.length;
        at += words[i++].length() + 1) {
      steps.add(
          step(
              words[i].strip(),
              at,
              i == 1 && source.equals(TemplatePart.TIME),
              i > 1 && steps.get(i - 2).givesBytes()));
    }
    String name = new String(ByteText.parse(source), UTF_8);
    if (isColumn
        && !source.equals(name)
        && List.of(TemplatePart.TIME, TemplatePart.REST).contains(name)) {
      throw mistake(
          start, "a column named " + name + " cannot be told from the template's own; rename it");
    }
    if (isColumn && !columns.contains(name)) {
      columns.add(name);
    }
    return new TemplatePart(source, name, columns.indexOf(name), steps);
  }

  private TemplateStep step(String written, int at, boolean takesTime, boolean takesBytes) {
    String[] words = written.split("\\s+", 2);
    String argument = words.length > 1 ? words[1] : "";
    TemplateStep.Op op =
        Arrays.stream(TemplateStep.Op.values())
            .filter(known -> known.word().equalsIgnoreCase(words[0]))
            .findFirst()
            .orElseThrow(
                () ->
                    mistake(
                        at,
                        "there is no step "
                            + Printable.quote(words[0])
                            + "; the steps are "
                            + Arrays.stream(TemplateStep.Op.values())
                                .map(TemplateStep.Op::word)
                                .collect(joining(", "))));
    if (TemplateStep.OF_TIME.contains(op) && !takesTime) {
      throw mistake(at, op.word() + " must come right after @time");
    }
    if (takesBytes && !TemplateStep.ALSO_OF_BYTES.contains(op)) {
      throw mistake(at, op.word() + " takes text or a number, but the step before it gives bytes");
    }
    if (op == TemplateStep.Op.FORMAT) {
      return new TemplateStep(op, argument, 0, pattern(argument, at), false);
    }
    if (!TemplateStep.WITH_NUMBER.contains(op)) {
      if (!argument.isEmpty()) {
        throw mistake(at, op.word() + " takes nothing after it; put a | between steps");
      }
      return new TemplateStep(op, "", 0, null, takesBytes);
    }
    long most = op == TemplateStep.Op.MOD ? Integer.MAX_VALUE : KeyLayout.MAX_KEY_BYTES;
    if (!argument.matches("[1-9]\\d{0,9}") || Long.parseLong(argument) > most) {
      throw mistake(
          at, op.word() + " needs a number from 1 to " + most + ", as in " + op.word() + " 2");
    }
    return new TemplateStep(op, argument, Integer.parseInt(argument), null, takesBytes);
  }

  private DateTimeFormatter pattern(String pattern, int at) {
    Optional<String> slip = DatePatterns.slipIn(pattern);
    if (slip.isPresent()) {
      throw mistake(
          at, slip.get() + "; if that is meant, give the letter a {@time|format} of its own");
    }
    try {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(zone);
      if (!formatter.format(Instant.EPOCH).isEmpty()) {
        return formatter;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw mistake(at, "format cannot use its pattern: " + e.getMessage());
    }
    throw mistake(at, "format needs a pattern, as in format yyyyMMdd");
  }

  private SaltloadException mistake(int at, String why) {
    return badOptions(
        "Cannot use the key template %s at character %d, where it goes on with %s: %s",
        Printable.forShell(text), at + 1, Printable.quote(text.substring(at)), why);
  }
}
