package io.saltload.internal;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.SaltloadException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;

/** Column families from text such as {@code d:versions=5,ttl=30d}. */
public final class FamilySettings {
  /** The family that cells go under unless another is named. */
  public static final String DEFAULT = "d";

  /** The settings that a family takes. */
  public static final List<String> SETTINGS =
      List.of("versions", "ttl", "compression", "block-encoding", "bloom", "block-cache");

  private static final Pattern DURATION = Pattern.compile("(\\d{1,10})([smhd]?)");
  private static final Map<String, Integer> SECONDS =
      Map.of("", 1, "s", 1, "m", 60, "h", 3600, "d", 86_400);

  private FamilySettings() {}

  /** Returns the family that a bare column name means: the usual one, or else the table's first. */
  public static String defaultIn(TableDescriptor table) {
    return table.hasColumnFamily(DEFAULT.getBytes(UTF_8)) || table.getColumnFamilyCount() == 0
        ? DEFAULT
        : table.getColumnFamilies()[0].getNameAsString();
  }

  /**
   * Returns the family that {@code NAME[:setting=value,...]} describes, over the shared settings.
   */
  public static ColumnFamilyDescriptor parse(String text, Map<String, String> shared) {
    ColumnFamilyDescriptorBuilder family =
        builder(text).setDataBlockEncoding(DataBlockEncoding.FAST_DIFF);
    return configure(family, text, shared);
  }

  /** Returns a family with the settings that are stated changed. */
  public static ColumnFamilyDescriptor changed(
      ColumnFamilyDescriptor family, String text, Map<String, String> shared) {
    return configure(ColumnFamilyDescriptorBuilder.newBuilder(family), text, shared);
  }

  /**
   * Returns whether an existing family has every setting that the text and shared settings state.
   */
  public static boolean agrees(
      ColumnFamilyDescriptor existing, String text, Map<String, String> shared) {
    return changed(existing, text, shared).toString().equals(existing.toString());
  }

  /** Returns the name in a family's text. */
  public static String nameOf(String text) {
    return text.split(":", 2)[0];
  }

  private static ColumnFamilyDescriptorBuilder builder(String text) {
    try {
      return ColumnFamilyDescriptorBuilder.newBuilder(nameOf(text).getBytes(UTF_8));
    } catch (IllegalArgumentException e) {
      throw badOptions(
          "Cannot use %s %s: %s", Argument.FAMILY, Printable.quote(text), e.getMessage());
    }
  }

  private static ColumnFamilyDescriptor configure(
      ColumnFamilyDescriptorBuilder family, String text, Map<String, String> shared) {
    shared.forEach((name, value) -> set(family, name, value));
    if (text.contains(":")) {
      for (String setting : text.split(":", 2)[1].split(",", -1)) {
        String[] parts = setting.split("=", 2);
        set(family, parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
      }
    }
    return family.build();
  }

  private static void set(ColumnFamilyDescriptorBuilder family, String name, String value) {
    switch (name) {
      case "versions":
        if (!value.matches("[1-9]\\d{0,8}")) {
          throw badValue(name, value, "a whole number from 1");
        }
        family.setMaxVersions(Integer.parseInt(value));
        break;
      case "ttl":
        family.setTimeToLive(seconds(value));
        break;
      case "compression":
        family.setCompressionType(
            choice(
                name,
                value.replaceFirst("(?i)^gzip$", "gz"),
                List.of(Compression.Algorithm.values())));
        break;
      case "block-encoding":
        family.setDataBlockEncoding(choice(name, value, List.of(DataBlockEncoding.values())));
        break;
      case "bloom":
        family.setBloomFilterType(
            choice(name, value, List.of(BloomType.NONE, BloomType.ROW, BloomType.ROWCOL)));
        break;
      case "block-cache":
        family.setBlockCacheEnabled(
            List.of("true", "on")
                .contains(choice(name, value, List.of("true", "false", "on", "off"))));
        break;
      default:
        throw badOptions(
            "A family has no setting %s; use %s",
            Printable.quote(name), String.join(", ", SETTINGS));
    }
  }

  private static int seconds(String value) {
    if (value.equalsIgnoreCase("forever")) {
      return HConstants.FOREVER;
    }
    Matcher duration = DURATION.matcher(value);
    long seconds =
        duration.matches()
            ? Long.parseLong(duration.group(1)) * SECONDS.getOrDefault(duration.group(2), 0)
            : 0;
    if (seconds < 1 || seconds > HConstants.FOREVER) {
      throw badValue("ttl", value, "forever, or up to 68 years as 3600, 90m, 12h or 30d");
    }
    return (int) seconds;
  }

  private static <T> T choice(String name, String value, List<T> choices) {
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(value.replace('-', '_')))
        .findFirst()
        .orElseThrow(
            () -> badValue(name, value, "one of " + choices.toString().toLowerCase(Locale.ROOT)));
  }

  private static SaltloadException badValue(String name, String value, String wanted) {
    return badOptions("Cannot set %s to %s; pass %s", name, Printable.quote(value), wanted);
  }
}
