package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTemplateTest {
  private static final long TIME = 1_700_000_000_000L;

  private static KeyTemplate template(String text) {
    return new KeyTemplate(text, ZoneOffset.UTC);
  }

  private static byte[] key(KeyTemplate template, Instant time, String value) {
    return template.key(time, new byte[][] {value.getBytes(UTF_8)});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{c|hashcode|abs|mod 20|pad 2}:{c}:{@time|format yyyyMMdd}; customer-42;"
            + " 15:customer-42:20231114",
        "{c|hashcode|mask|mod 20|pad 2}{c}; customer-42; 13customer-42",
        "{c|md5|first 2}/{c}/{@time|invert}; customer-42; cd/customer-42/9223370336854775807",
        "{@rest|crc32|mod 100|pad 2}{@time}; customer-42; 031700000000000",
        "{c}{@time|seconds|int}; customer-42; customer-42eS\\xF1\\x00",
        "{c|murmur3}; hello; 613153351",
        "{\\x40c}\\x5C{\\x40c}; a; a\\a",
        "{c|sha256|last 4|upper}; abc; 15AD",
        "{c|hashcode|abs}; polygenelubricants; 2147483648",
        "{c|mod 7}; -1; 6",
        "{ c | reverse }{c|first 2}{c|last 9}; a😀é; é😀aa😀a😀é",
        "{c|lower}\\x00\\x7B{@time|micros}; İD; i̇d\\x00{1700000000000000",
        "{c|byte}{c|short}{c|long|reverse}; 200;"
            + " \\xC8\\x00\\xC8\\xC8\\x00\\x00\\x00\\x00\\x00\\x00\\x00",
        "{c|unhex|md5|first 2}{c|unhex}; Ff; 00\\xFF",
      })
  void givesTheseBytes(String text, String value, String key) {
    KeyTemplate template = template(text);

    assertThat(key(template, Instant.ofEpochMilli(TIME), value)).isEqualTo(ByteText.parse(key));
    assertThat(template(template.toString())).isEqualTo(template);
  }

  @Test
  void aTimeKeepsItsZoneAndItsNanoseconds() {
    KeyTemplate template =
        new KeyTemplate(
            "{@time|format MM-dd'T'HH} {@time|nanos} {@time|seconds}", ZoneId.of("Asia/Tokyo"));

    assertThat(key(template, Instant.ofEpochSecond(-1, 5), ""))
        .asString()
        .isEqualTo("01-01T08 -999999995 -1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{c|pad 2}; 123; longer",
        "{c|pad 3}; -5; negative",
        "{c|byte}; 256; -128 to 255",
        "{c|short}; 32768; 32767",
        "{c|int}; 2147483648; 2147483647",
        "{c|long}; 1.5; whole number",
        "{c|invert}; -1; from 0",
        "{c|unhex}; abc; pairs",
        "{c|abs}; -9223372036854775808; abs",
        "{c}; ''; empty",
        "{c|pad 4096}{c}; a; 4 KiB",
        "{c}{@time|seconds|int}; a; int",
        "{c}{@time|nanos}; a; too far",
      })
  void cutsAndWrapsNothing(String text, String value, String why) {
    assertThatThrownBy(() -> key(template(text), Instant.parse("2280-01-01T00:00:00Z"), value))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{c|md5|frist 2}; 8; no step \"frist\"",
        "a{c; 2; not closed",
        "{c}}; 4; closes nothing",
        "{c|mod}; 4; needs a number",
        "{c|pad 0}; 4; needs a number",
        "{c|md5 first 2}; 4; takes nothing",
        "{c|seconds}; 4; right after @time",
        "{@tim}; 2; @time or @rest",
        "{}; 2; a column",
        "{c}{@rest|md5}; 5; to the right",
        "{c|int|pad 8}; 8; gives bytes",
        "{@time|format}; 8; needs a pattern",
        "{@time|format yyyy-bb}; 8; Unknown pattern",
        "{@time|format YYYYMMdd}; 8; year of the week",
        "{@time|format yyyyMMDD}; 8; day of the year",
        "{@time|format yyyyMMddhh}; 8; hour of 12",
        "{c}\\0; 4; backslash",
        "fixed; 1; same key",
      })
  void aMistakeIsPointedAt(String text, int place, String why) {
    assertThatThrownBy(() -> template(text))
        .isInstanceOf(SaltloadException.class)
        .hasMessageContainingAll("at character " + place + ",", why);
  }

  @Test
  void knowsItsSalts() {
    assertThat(template("u#{c|hashcode|abs|mod 3|pad 2}{c}").salts())
        .extracting(ByteText::print)
        .containsExactly("u#00", "u#01", "u#02");
    assertThat(template("{c|md5|first 2}{c}").salts()).hasSize(256);
    assertThat(template("{c|reverse}").salts()).isEmpty();
  }

  private static List<Boolean> fits(String mine, String theirs, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    TemplateFit fit = new TemplateFit(template(mine), List.of("1".getBytes(UTF_8)), TIME);
    return IntStream.range(0, 40)
        .mapToObj(
            i ->
                key(
                    template(theirs),
                    Instant.ofEpochMilli(TIME + random.nextInt(1 << 30)),
                    "" + random.nextLong(1, 1L << random.nextInt(1, 31))))
        .map(fit::fits)
        .collect(toList());
  }

  @Test
  void anyTemplateFitsItsOwnKeys() {
    List<String> parts =
        List.of(
            "{c}",
            "{c|pad 12}",
            "{c|reverse}",
            "{c|long}",
            "{c|invert|long}",
            "{c|first 3}",
            "{c|last 2|pad 3}",
            "{c|upper}",
            "{c|md5}",
            "{c|md5|first 4|unhex}",
            "{c|sha256|last 1|upper}",
            "{c|hashcode}",
            "{c|murmur3|int}",
            "{c|crc32|mod 200|byte}",
            "{c|mod 9}",
            "{@time}",
            "{@time|invert}",
            "{@time|seconds|int}",
            "{@time|micros|reverse}",
            "{@time|nanos|long}",
            "{@time|format yyyyMMddHH}",
            "{@time|seconds|mod 7}",
            "{@time|format yy|crc32|mask}",
            "{@rest|murmur3|mod 16|pad 2}",
            ":",
            "\\x00");
    SplittableRandom random = new SplittableRandom(1);
    for (int seed = 0; seed < 200; seed++) {
      String text =
          random.ints(2, 0, parts.size()).mapToObj(parts::get).collect(joining())
              + parts.get(random.nextInt(parts.size() - 3));
      assertThat(fits(text, text, seed)).as(text).containsOnly(true);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{c|hashcode|mask|mod 20|pad 2}{c}; {c|hashcode|abs|mod 20|pad 2}{c}",
        "{c|hashcode|abs|mod 16|pad 2}:{c}; {c|hashcode|abs|mod 20|pad 2}:{c}",
        "{c|md5|first 2}/{c}; {c|sha256|first 2}/{c}",
        "{c|md5|first 2}/{c}; {c|md5|first 4}/{c}",
        "{c}:{@time}; {c}-{@time}",
        "{c}:{@time}; {c}:{@time|seconds}",
        "{c}:{@time}; {c}:{@time|invert}",
        "{c}:{@time|seconds}; {c}:{@time}",
        "{c}:{@time|format yyyyMMdd}; {c}:{@time|format yyyyMMddHH}",
        "{c}:{@time}; {c|crc32|mod 9}:{c}:{@time}",
        "{c|pad 10}; {c|pad 12}",
        "{c|int}; {c|long}",
        "{c}; {c|long}",
        "{c}#{@time|long}; {c|crc32|mod 8|byte}{c}#{@time|long}",
        "{c|murmur3|mod 8|byte}{c|long}; {c|crc32|mod 8|byte}{c|long}",
        "{@rest|crc32|mod 10}{@time}; {@rest|murmur3|mod 10}{@time}",
      })
  void aNearMissDoesNotFit(String mine, String theirs) {
    assertThat(fits(mine, theirs, 1)).contains(false);
  }
}
