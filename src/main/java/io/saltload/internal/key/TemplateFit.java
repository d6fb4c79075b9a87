package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Tells whether a template could have given a key that another program has written. It tries each
 * way to cut the key into the template's parts, and takes each part's steps back as far as they go.
 */
public final class TemplateFit {
  private static final Set<TemplateStep.Op> REVERSIBLE =
      EnumSet.of(
          TemplateStep.Op.INVERT,
          TemplateStep.Op.MICROS,
          TemplateStep.Op.NANOS,
          TemplateStep.Op.PAD,
          TemplateStep.Op.REVERSE,
          TemplateStep.Op.BYTE,
          TemplateStep.Op.SHORT,
          TemplateStep.Op.INT,
          TemplateStep.Op.LONG,
          TemplateStep.Op.UNHEX);

  /** A long key has too many cuts to try, and then passes. */
  private static final int MOST_CUTS = 20_000;

  /** Seconds or a date that are read as milliseconds fall before this, in 1973. */
  private static final long EARLIEST_USUAL_MILLIS = 100_000_000_000L;

  private final List<TemplatePart> parts;
  private final long earliest;
  private final boolean ownAreText;

  /** The literals that none of the load's own values has, and which thus set parts apart. */
  private final List<byte[]> separators;

  private final byte[][] pieces;
  private final List<List<Object>> shown;
  private int cuts;

  /** Takes a sample of the load's own values, and its earliest time. */
  public TemplateFit(KeyTemplate template, List<byte[]> ownValues, long earliestMillis) {
    parts = template.parts();
    ownAreText = !ownValues.isEmpty() && ownValues.stream().allMatch(TemplateFit::isText);
    earliest = earliestMillis < EARLIEST_USUAL_MILLIS ? KeyTime.MIN_MILLIS : EARLIEST_USUAL_MILLIS;
    separators =
        parts.stream()
            .filter(TemplatePart::isLiteral)
            .map(part -> part.literal)
            .filter(
                literal ->
                    new String(literal, ISO_8859_1).matches("[^a-zA-Z0-9]+")
                        && !ownValues.isEmpty()
                        && ownValues.stream().noneMatch(value -> Bytes.contains(value, literal)))
            .collect(toList());
    pieces = new byte[parts.size()][];
    shown = new ArrayList<>(Collections.nCopies(parts.size(), List.of()));
  }

  public boolean fits(byte[] key) {
    cuts = 0;
    return fits(key, 0, 0);
  }

  private boolean fits(byte[] key, int part, int start) {
    if (part == parts.size()) {
      return start == key.length && IntStream.range(0, part).allMatch(this::agrees);
    }
    for (int end = part == parts.size() - 1 ? Math.max(start + 1, key.length) : start + 1;
        end <= key.length;
        end++) {
      pieces[part] = Arrays.copyOfRange(key, start, end);
      shown.set(part, valuesBehind(parts.get(part), pieces[part]));
      if (++cuts > MOST_CUTS || (!shown.get(part).isEmpty() && fits(key, part + 1, end))) {
        return true;
      }
    }
    return false;
  }

  /** Holds a part against each that shows what it is made from. */
  private boolean agrees(int index) {
    TemplatePart part = parts.get(index);
    if (part.source.equals(TemplatePart.REST)) {
      return gives(
          part, Bytes.add(Arrays.copyOfRange(pieces, index + 1, pieces.length)), 0, pieces[index]);
    }
    return part.isLiteral()
        || IntStream.range(0, parts.size())
            .allMatch(
                other -> {
                  int passed = lostAfter(parts.get(other));
                  return !parts.get(other).source.equals(part.source)
                      || part.steps.size() < passed
                      || !part.steps
                          .subList(0, passed)
                          .toString()
                          .equals(parts.get(other).steps.subList(0, passed).toString())
                      || shown.get(other).stream()
                          .anyMatch(value -> gives(part, value, passed, pieces[index]));
                });
  }

  private static boolean gives(TemplatePart part, Object value, int passed, byte[] piece) {
    try {
      return Arrays.equals(part.finish(value, passed), piece);
    } catch (IllegalArgumentException misfit) {
      return false;
    }
  }

  /** Returns how many steps there are up to the last that cannot be taken back. */
  private static int lostAfter(TemplatePart part) {
    int passed = part.steps.size();
    while (passed > 0 && REVERSIBLE.contains(part.steps.get(passed - 1).op)) {
      passed--;
    }
    return passed;
  }

  /** Returns what the value may have been after those steps. */
  private List<Object> valuesBehind(TemplatePart part, byte[] piece) {
    if (part.isLiteral()) {
      return Arrays.equals(part.literal, piece) ? List.of(piece) : List.of();
    }
    int passed = lostAfter(part);
    Stream<Object> values = Stream.of(piece);
    for (int i = part.steps.size() - 1; i >= passed; i--) {
      TemplateStep step = part.steps.get(i);
      values = values.flatMap(value -> before(step, value));
    }
    return values
        .flatMap(
            value ->
                passed == 0 && part.isTime && !(value instanceof Instant)
                    ? numberIn(value).<Object>map(Instant::ofEpochMilli)
                    : Stream.of(value))
        .filter(value -> isLikely(part, passed, value) && gives(part, value, passed, piece))
        .collect(toList());
  }

  private static Stream<Long> numberIn(Object value) {
    String text = new String(TemplateStep.bytes(value), ISO_8859_1);
    return text.matches("0|-?[1-9]\\d{0,18}") && new BigInteger(text).bitLength() < Long.SIZE
        ? Stream.of(Long.valueOf(text))
        : Stream.empty();
  }

  private static Stream<Object> before(TemplateStep step, Object value) {
    byte[] bytes = TemplateStep.bytes(value);
    switch (step.op) {
      case INVERT:
        return numberIn(value).map(number -> Long.MAX_VALUE - number);
      case MICROS:
        return numberIn(value).map(number -> Instant.EPOCH.plus(number, ChronoUnit.MICROS));
      case NANOS:
        return numberIn(value).map(Instant.EPOCH::plusNanos);
      case PAD:
        return IntStream.range(0, bytes.length)
            .takeWhile(cut -> cut == 0 || bytes[cut - 1] == '0')
            .mapToObj(cut -> Arrays.copyOfRange(bytes, cut, bytes.length));
      case UNHEX:
        return Stream.of(
            TemplateStep.hex(bytes), Hex.encodeHexString(bytes, false).getBytes(ISO_8859_1));
      case REVERSE:
        try {
          return Stream.of(step.apply(value));
        } catch (IllegalArgumentException notText) {
          return Stream.empty();
        }
      default:
        return bytes.length > Long.BYTES
            ? Stream.empty()
            : Stream.of(new BigInteger(bytes).longValue(), new BigInteger(1, bytes).longValue());
    }
  }

  private boolean isLikely(TemplatePart part, int passed, Object value) {
    if (passed == 0) {
      return part.isTime
          ? isWithin(value, earliest, KeyTime.MAX_MILLIS)
          : (part.column < 0 || !part.steps.isEmpty() || isLikeOwn((byte[]) value));
    }
    TemplateStep step = part.steps.get(passed - 1);
    String text = new String(TemplateStep.bytes(value), step.givesBytes() ? ISO_8859_1 : UTF_8);
    boolean isOfDigest =
        passed > 1
            && Set.of(TemplateStep.Op.MD5, TemplateStep.Op.SHA256)
                .contains(part.steps.get(passed - 2).op);
    switch (step.op) {
      case HASHCODE:
      case MURMUR3:
        return isWithin(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case CRC32:
        return isWithin(value, 0, 0xFFFFFFFFL);
      case ABS:
        return isWithin(value, 0, Long.MAX_VALUE);
      case MASK:
        return isWithin(value, 0, Integer.MAX_VALUE);
      case MOD:
        return isWithin(value, 0, step.number - 1L);
      case SECONDS:
        return isWithin(value, earliest / 1000, KeyTime.MAX_MILLIS / 1000);
      case MD5:
        return text.matches("[0-9a-f]{32}");
      case SHA256:
        return text.matches("[0-9a-f]{64}");
      case FORMAT:
        return parses(requireNonNull(step.pattern), text);
      case LOWER:
        return text.equals(text.toLowerCase(Locale.ROOT));
      case UPPER:
        return text.equals(text.toUpperCase(Locale.ROOT));
      default:
        return (isOfDigest && step.number <= 32)
            ? text.matches("[0-9a-f]{" + step.number + "}")
            : text.codePoints().count() <= step.number;
    }
  }

  private boolean isLikeOwn(byte[] value) {
    return (!ownAreText || isText(value))
        && separators.stream().noneMatch(separator -> Bytes.contains(value, separator));
  }

  private static boolean isText(byte[] value) {
    return new String(value, UTF_8)
        .chars()
        .noneMatch(c -> Character.isISOControl(c) || c == 0xFFFD);
  }

  private static boolean isWithin(Object value, long least, long most) {
    return numberIn(value).anyMatch(number -> number >= least && number <= most);
  }

  /** A pattern that cannot read what it prints tells nothing. */
  private static boolean parses(DateTimeFormatter pattern, String text) {
    return isReadBy(pattern, text) || !isReadBy(pattern, pattern.format(Instant.EPOCH));
  }

  private static boolean isReadBy(DateTimeFormatter pattern, String text) {
    try {
      pattern.parse(text);
      return true;
    } catch (DateTimeException unreadable) {
      return false;
    }
  }
}
