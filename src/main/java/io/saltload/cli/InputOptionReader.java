package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.record.Dst;
import io.saltload.input.record.ExportDialect;
import io.saltload.input.record.Format;
import io.saltload.input.record.GuardedPattern;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import io.saltload.input.time.TimeReader;
import io.saltload.internal.Printable;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns arguments into the options that say how files are read. */
final class InputOptionReader {
  private InputOptionReader() {}

  private enum Switch {
    ON,
    OFF
  }

  static void fill(Arguments args, InputOptions input) {
    input.format = args.choice(Flag.FORMAT, Format.class).orElse(null);
    input.quotes = args.choice(Flag.QUOTES, Switch.class).map(Switch.ON::equals).orElse(null);
    input.encoding = encoding(args.text(Flag.ENCODING, "UTF-8"));
    input.delimiter = args.has(Flag.DELIMITER) ? delimiter(args.text(Flag.DELIMITER, "")) : null;
    input.fieldNames = args.names(Flag.FIELD_NAMES);
    input.skipLines =
        Objects.requireNonNullElse(args.number(Flag.SKIP_LINES, 0, Integer.MAX_VALUE), 0);
    input.skipAfterHeader =
        Objects.requireNonNullElse(
            args.number(Flag.SKIP_AFTER_HEADER, 0, Limits.LINES_ABOVE_HEADER), 0);
    input.skipFooter =
        Objects.requireNonNullElse(args.number(Flag.SKIP_FOOTER, 0, Limits.LINES_ABOVE_HEADER), 0);
    input.dialect = args.choice(Flag.DIALECT, ExportDialect.class).orElse(null);
    input.nullText =
        args.has(Flag.NULL)
            ? args.text(Flag.NULL)
            : input.isDatabaseDialect() ? "\\N" : input.dialect == ExportDialect.SPARK ? "" : null;
    input.trim = args.states(Flag.TRIM) ? Boolean.valueOf(args.has(Flag.TRIM)) : null;
    input.records = args.text(Flag.RECORDS);
    if (input.records != null) {
      args.require(Flag.RECORDS);
      Stream.of(Flag.LINE_PATTERN, Flag.SOURCE_TABLE)
          .forEach(other -> args.refuseTogether(Flag.RECORDS, other));
    }
    input.comment = args.text(Flag.COMMENT);
    if (input.comment != null) {
      args.require(Flag.COMMENT);
    }
    input.linePattern = args.text(Flag.LINE_PATTERN);
    if (input.linePattern != null) {
      Stream.of(Flag.FORMAT, Flag.DIALECT, Flag.DELIMITER, Flag.FIELD_NAMES)
          .forEach(other -> args.refuseTogether(Flag.LINE_PATTERN, other));
      GuardedPattern.check(Flag.LINE_PATTERN.toString(), input.linePattern);
    }
    input.keyPattern = args.text(Flag.KEY_PATTERN);
    if (input.keyPattern != null) {
      args.require(Flag.SOURCE_TABLE);
      GuardedPattern.check(Flag.KEY_PATTERN.toString(), input.keyPattern);
    }
    input.centuryStart = args.centuryStart();
    input.timeColumns = args.names(Flag.TIME);
    input.timeFormats = args.all(Flag.TIME_FORMAT);
    input.zone = args.zone.getId();
    input.statesZone = args.has(Flag.ZONE);
    input.dst = args.choice(Flag.DST, Dst.class).orElse(null);
    TimeReader.requireUsable(input.timeFormats);
  }

  private static String encoding(String name) {
    try {
      Charset charset = Charset.forName(name);
      if (charset.canEncode()) {
        return charset.name();
      }
    } catch (IllegalArgumentException unknown) {
      // Refused below, like one that cannot write rejects.
    }
    throw badOptions(
        "Cannot use --encoding %s; pass a name such as UTF-8, windows-1252, ISO-8859-1 or UTF-16",
        Printable.quote(name));
  }

  private static Character delimiter(String typed) {
    String text =
        typed.matches("(?i)tab|\\\\t")
            ? "\t"
            : typed.matches("\\\\(u\\p{XDigit}{4}|x\\p{XDigit}{2})")
                ? String.valueOf((char) Integer.parseInt(typed.substring(2), 16))
                : typed.matches("\\\\0[0-7]{2}")
                    ? String.valueOf((char) Integer.parseInt(typed.substring(1), 8))
                    : typed;
    if (text.length() != 1 || "\"\r\n".contains(text) || Character.isSurrogate(text.charAt(0))) {
      throw badOptions(
          "Cannot use --delimiter %s; pass one character other than a quote or line break, or \\t"
              + " or \\u0001",
          Printable.quote(typed));
    }
    return text.charAt(0);
  }
}
