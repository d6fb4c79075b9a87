package io.saltload.internal.key;

import static java.util.stream.Collectors.joining;

import io.saltload.internal.Printable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Row keys of the user's own design. No time or id is ever read back out of one. Immutable. */
public final class KeyTemplate implements KeyFormat {
  private static final long serialVersionUID = 1;

  /** Enough to meet each of a thousand salts. */
  private static final int SALT_TRIALS = 16_384;

  private final String text;

  /** That of its patterns of time; UTC if it has none. */
  private final String zone;

  private transient volatile @Nullable TemplateParser parsed;

  /** Refuses a template that has a mistake. */
  public KeyTemplate(String written, ZoneId zone) {
    TemplateParser read = new TemplateParser(written, zone);
    parsed = read;
    text = read.parts.stream().map(TemplatePart::toString).collect(joining());
    this.zone =
        read.parts.stream().anyMatch(part -> part.has(Set.of(TemplateStep.Op.FORMAT)))
            ? zone.getId()
            : "Z";
  }

  private TemplateParser parsed() {
    TemplateParser read = parsed;
    if (read == null) {
      read = new TemplateParser(text, zone());
      parsed = read;
    }
    return read;
  }

  List<TemplatePart> parts() {
    return parsed().parts;
  }

  /** Returns the columns that it names, each once, from left to right. */
  public List<String> columns() {
    return List.copyOf(parsed().columns);
  }

  public ZoneId zone() {
    return ZoneId.of(zone);
  }

  public boolean usesTime() {
    return parts().stream().anyMatch(part -> part.isTime);
  }

  /** Returns whether records of different milliseconds never share a key. */
  public boolean tellsTimesApart() {
    Set<TemplateStep.Op> losing =
        EnumSet.of(
            TemplateStep.Op.SECONDS,
            TemplateStep.Op.FORMAT,
            TemplateStep.Op.MASK,
            TemplateStep.Op.FIRST,
            TemplateStep.Op.LAST);
    return parts().stream()
        .anyMatch(part -> part.isTime && !part.has(losing) && !part.has(TemplateStep.SCATTERING));
  }

  /**
   * Returns whether its keys have the time to the millisecond and no finer, as Saltload's own do.
   */
  public boolean endsAtMillis() {
    return tellsTimesApart()
        && parts().stream()
            .noneMatch(part -> part.has(Set.of(TemplateStep.Op.MICROS, TemplateStep.Op.NANOS)));
  }

  /**
   * Returns the key for a time and a value of each of its columns.
   *
   * @throws IllegalArgumentException if one is empty, or does not fit its step
   */
  public byte[] key(Instant time, byte[][] values) {
    List<TemplatePart> parts = parts();
    byte[][] pieces = new byte[parts.size()][];
    for (int i = pieces.length - 1; i >= 0; i--) {
      TemplatePart part = parts.get(i);
      if (part.column >= 0 && values[part.column].length == 0) {
        throw new IllegalArgumentException(Printable.quote(part.source) + " is empty");
      }
      try {
        pieces[i] =
            part.isLiteral()
                ? part.literal
                : part.finish(
                    part.column >= 0
                        ? values[part.column]
                        : part.isTime ? time : joined(pieces, i + 1),
                    0);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("in " + part + ", " + e.getMessage(), e);
      }
    }
    return KeyLayout.requireShort(joined(pieces, 0));
  }

  private static byte[] joined(byte[][] pieces, int from) {
    int length = 0;
    for (int i = from; i < pieces.length; i++) {
      length += pieces[i].length;
    }
    byte[] key = new byte[length];
    for (int i = from, at = 0; i < pieces.length; at += pieces[i++].length) {
      System.arraycopy(pieces[i], 0, key, at, pieces[i].length);
    }
    return key;
  }

  /**
   * Returns what keys start with, in order, if that is a hash or a modulus. Of many thousands it
   * returns an even sample.
   */
  public List<byte[]> salts() {
    TemplatePart first = parts().get(0);
    TemplatePart salt = first.isLiteral() ? parts().get(1) : first;
    SortedSet<byte[]> salts = new TreeSet<>(Arrays::compareUnsigned);
    SplittableRandom random = new SplittableRandom(0);
    for (int trial = 0; trial < SALT_TRIALS && salt.has(TemplateStep.SCATTERING); trial++) {
      Instant time = Instant.ofEpochMilli(random.nextLong(Integer.MAX_VALUE * 1000L));
      try {
        salts.add(
            Bytes.add(
                first.literal, salt.finish(salt.isTime ? time : TemplateStep.bytes(time), 0)));
      } catch (IllegalArgumentException misfit) {
        // Such a record would be a reject.
      }
    }
    return List.copyOf(salts);
  }

  @Override
  public String name() {
    return "template";
  }

  @Override
  public boolean groupsIds() {
    return false;
  }

  @Override
  public int version() {
    return 3;
  }

  @Override
  public OptionalLong timeOf(byte[] key) {
    return OptionalLong.empty();
  }

  @Override
  public List<String> idOf(byte[] key) {
    return List.of();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyTemplate
        && text.equals(((KeyTemplate) other).text)
        && zone.equals(((KeyTemplate) other).zone);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
