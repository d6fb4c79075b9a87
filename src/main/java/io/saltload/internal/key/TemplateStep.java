package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.internal.Printable;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** One step of a key template. It takes and gives an {@link Instant}, a {@link Long}, or bytes. */
final class TemplateStep {
  /** What a step gives. */
  enum Kind {
    NUMBER,
    TEXT,
    BYTES
  }

  enum Op {
    HASHCODE(Kind.NUMBER),
    MURMUR3(Kind.NUMBER),
    CRC32(Kind.NUMBER),
    MD5(Kind.TEXT),
    SHA256(Kind.TEXT),
    ABS(Kind.NUMBER),
    MASK(Kind.NUMBER),
    MOD(Kind.NUMBER),
    INVERT(Kind.NUMBER),
    SECONDS(Kind.NUMBER),
    MICROS(Kind.NUMBER),
    NANOS(Kind.NUMBER),
    FORMAT(Kind.TEXT),
    PAD(Kind.TEXT),
    FIRST(Kind.TEXT),
    LAST(Kind.TEXT),
    REVERSE(Kind.TEXT),
    LOWER(Kind.TEXT),
    UPPER(Kind.TEXT),
    BYTE(Kind.BYTES),
    SHORT(Kind.BYTES),
    INT(Kind.BYTES),
    LONG(Kind.BYTES),
    UNHEX(Kind.BYTES);

    final Kind gives;

    Op(Kind gives) {
      this.gives = gives;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final Set<Op> OF_TIME = EnumSet.range(Op.SECONDS, Op.FORMAT);
  static final Set<Op> WITH_NUMBER = EnumSet.of(Op.MOD, Op.PAD, Op.FIRST, Op.LAST);
  static final Set<Op> SCATTERING =
      EnumSet.of(Op.HASHCODE, Op.MURMUR3, Op.CRC32, Op.MD5, Op.SHA256, Op.MOD);
  static final Set<Op> ALSO_OF_BYTES =
      EnumSet.of(Op.MURMUR3, Op.CRC32, Op.MD5, Op.SHA256, Op.FIRST, Op.LAST, Op.REVERSE);

  private static final ThreadLocal<MessageDigest> MD5 =
      ThreadLocal.withInitial(DigestUtils::getMd5Digest);
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(US_ASCII);

  final Op op;
  final int number;
  final @Nullable DateTimeFormatter pattern;
  private final String shown;

  /** Bytes that are no text are cut and turned one by one. */
  private final Charset charset;

  TemplateStep(
      Op op, String argument, int number, @Nullable DateTimeFormatter pattern, boolean takesBytes) {
    this.op = op;
    this.number = number;
    this.pattern = pattern;
    shown = op.word() + (argument.isEmpty() ? "" : " " + argument);
    charset = takesBytes ? ISO_8859_1 : UTF_8;
  }

  boolean givesBytes() {
    return op.gives == Kind.BYTES || (charset.equals(ISO_8859_1) && !SCATTERING.contains(op));
  }

  /** Throws an {@link IllegalArgumentException} for a value that does not fit. */
  Object apply(Object value) {
    switch (op) {
      case HASHCODE:
        return (long) text(value).hashCode();
      case MURMUR3:
        return (long) MurmurHash3.hash32x86(bytes(value));
      case CRC32:
        return crcOf(bytes(value));
      case MD5:
        return hex(MD5.get().digest(bytes(value)));
      case SHA256:
        return hex(DigestUtils.sha256(bytes(value)));
      case ABS:
        return Math.abs(within(value, -Long.MAX_VALUE, Long.MAX_VALUE));
      case MASK:
        return whole(value) & Integer.MAX_VALUE;
      case MOD:
        return Math.floorMod(whole(value), (long) number);
      case INVERT:
        return Long.MAX_VALUE - within(value, 0, Long.MAX_VALUE);
      case SECONDS:
        return ((Instant) value).getEpochSecond();
      case MICROS:
        return parts((Instant) value, 1_000_000);
      case NANOS:
        return parts((Instant) value, 1_000_000_000);
      case FORMAT:
        return requireNonNull(pattern).format((Instant) value).getBytes(UTF_8);
      case BYTE:
        return new byte[] {(byte) within(value, Byte.MIN_VALUE, 255)};
      case SHORT:
        return Bytes.toBytes((short) within(value, Short.MIN_VALUE, Short.MAX_VALUE));
      case INT:
        return Bytes.toBytes((int) within(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case LONG:
        return Bytes.toBytes(whole(value));
      case UNHEX:
        return unhex(value);
      default:
        return edit(text(value)).getBytes(charset);
    }
  }

  private String edit(String text) {
    int length = text.codePointCount(0, text.length());
    switch (op) {
      case PAD:
        if (length > number || (text.startsWith("-") && text.matches("-\\d+"))) {
          throw misfit(text.getBytes(charset), length > number ? "is longer" : "is negative");
        }
        return "0".repeat(number - length) + text;
      case FIRST:
        return text.substring(0, text.offsetByCodePoints(0, Math.min(number, length)));
      case LAST:
        return text.substring(text.offsetByCodePoints(0, Math.max(0, length - number)));
      case REVERSE:
        return new StringBuilder(text).reverse().toString();
      case LOWER:
        return text.toLowerCase(Locale.ROOT);
      default:
        return text.toUpperCase(Locale.ROOT);
    }
  }

  private static long crcOf(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return crc.getValue();
  }

  static byte[] hex(byte[] bytes) {
    byte[] digits = new byte[2 * bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      digits[2 * i] = HEX_DIGITS[(bytes[i] >> 4) & 15];
      digits[2 * i + 1] = HEX_DIGITS[bytes[i] & 15];
    }
    return digits;
  }

  private byte[] unhex(Object value) {
    try {
      return Hex.decodeHex(new String(bytes(value), ISO_8859_1));
    } catch (DecoderException e) {
      throw misfit(value, "is not pairs of hexadecimal digits");
    }
  }

  private long parts(Instant time, int perSecond) {
    try {
      return Math.addExact(
          Math.multiplyExact(time.getEpochSecond(), (long) perSecond),
          time.getNano() / (1_000_000_000 / perSecond));
    } catch (ArithmeticException e) {
      throw misfit(time.toString().getBytes(UTF_8), "is too far from 1970");
    }
  }

  /** A time stands for its epoch milliseconds, and a number for its digits. */
  static byte[] bytes(Object value) {
    return value instanceof byte[]
        ? (byte[]) value
        : Long.toString(value instanceof Instant ? ((Instant) value).toEpochMilli() : (Long) value)
            .getBytes(US_ASCII);
  }

  private String text(Object value) {
    byte[] bytes = bytes(value);
    String text = new String(bytes, charset);
    if (text.indexOf(0xFFFD) >= 0 && !Arrays.equals(bytes, text.getBytes(charset))) {
      throw misfit(value, "is not UTF-8 text");
    }
    return text;
  }

  long whole(Object value) {
    try {
      return value instanceof Long
          ? (Long) value
          : value instanceof Instant
              ? ((Instant) value).toEpochMilli()
              : Long.parseLong(new String((byte[]) value, ISO_8859_1));
    } catch (NumberFormatException e) {
      throw misfit(value, "is no whole number of 64 bits");
    }
  }

  private long within(Object value, long least, long most) {
    long whole = whole(value);
    if (whole < least || whole > most) {
      throw misfit(value, "is not from " + least + " to " + most);
    }
    return whole;
  }

  private IllegalArgumentException misfit(Object value, String why) {
    return new IllegalArgumentException(
        Printable.quote(ByteText.print(bytes(value)))
            + " does not fit "
            + shown
            + ", as it "
            + why);
  }

  @Override
  public String toString() {
    return shown;
  }
}
