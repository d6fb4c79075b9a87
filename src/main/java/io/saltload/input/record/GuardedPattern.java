package io.saltload.input.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.Printable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A user's regular expression whose named groups are columns. No text can make it run for long. */
public final class GuardedPattern {
  private static final Pattern GROUP =
      Pattern.compile("\\\\Q.*?\\\\E|\\\\.|\\(\\?<([a-zA-Z][a-zA-Z0-9]*)>");
  private static final long STEPS_FOR_ANY_TEXT = 1_000_000;
  private static final long STEPS_PER_CHAR = 100;

  public final List<String> names;
  private final String option;
  private final Pattern pattern;

  public GuardedPattern(String option, String regex) {
    this.option = option;
    try {
      pattern = Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw SaltloadException.badOptions(
          "Cannot use %s: %s near character %d. A group's name is of letters and digits, as in"
              + " (?<time>...)",
          option, e.getDescription(), e.getIndex() + 1);
    }
    names =
        GROUP
            .matcher(regex)
            .results()
            .map(group -> group.group(1))
            .filter(Objects::nonNull)
            .collect(toList());
    if (names.isEmpty()) {
      throw SaltloadException.badOptions(
          "%s has no named group; write each column as (?<name>...)", option);
    }
  }

  /** Refuses a pattern that cannot be used, and returns its columns. */
  public static List<String> check(String option, String regex) {
    return new GuardedPattern(option, regex).names;
  }

  /** Adds a field for each name, null where its group took no part. */
  public void addTo(Fields fields, CharSequence text) throws BadRecordException {
    Matcher matcher = pattern.matcher(new Counted(text));
    try {
      if (!matcher.matches()) {
        throw new BadRecordException(
            BadRecordException.Reason.PATTERN,
            Printable.quote(text.toString())
                + " does not match "
                + option
                + " from start to end; mend it, or the pattern");
      }
    } catch (GaveUp | StackOverflowError tooHard) {
      throw new BadRecordException(
          BadRecordException.Reason.LIMIT,
          option
              + " takes too long on "
              + Printable.quote(text.toString())
              + "; avoid nested repeats, and prefer [^ ]* to .*");
    }
    for (String name : names) {
      String value = matcher.group(name);
      fields.add(value == null ? null : value.getBytes(UTF_8));
    }
  }

  private static final class GaveUp extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final class Counted implements CharSequence {
    private final CharSequence text;
    private long stepsLeft;

    Counted(CharSequence text) {
      this.text = text;
      stepsLeft = STEPS_FOR_ANY_TEXT + STEPS_PER_CHAR * text.length();
    }

    @Override
    public char charAt(int index) {
      if (stepsLeft-- == 0) {
        throw new GaveUp();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
