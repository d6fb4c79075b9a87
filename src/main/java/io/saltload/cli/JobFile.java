package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.Printable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Options in a properties file. */
final class JobFile {
  private static final int MOST_BYTES = 1 << 20;

  /** A backslash that starts no escape. Properties would drop it, and turn \N into N. */
  private static final Pattern BACKSLASH = Pattern.compile("\\\\([\\\\tnrfu =:#!\\r\\n])?");

  private JobFile() {}

  /** Returns the values of each option. A name that repeats has several. */
  static Map<Flag, List<String>> read(String file, Configuration conf) {
    Map<Flag, List<String>> options = new EnumMap<>(Flag.class);
    Properties collector =
        new Properties() {
          private static final long serialVersionUID = 1;

          @Override
          public synchronized Object put(Object name, Object value) {
            add(file, name.toString(), value.toString(), options);
            return value;
          }
        };
    try {
      collector.load(
          new StringReader(
              BACKSLASH
                  .matcher(text(Flag.JOB, file, conf))
                  .replaceAll(found -> found.group(1) == null ? "\\\\\\\\" : "$0")));
    } catch (IOException | IllegalArgumentException e) {
      throw badOptions("Cannot read --job %s: %s", file, e.getMessage());
    }
    return options;
  }

  private static void add(String file, String name, String value, Map<Flag, List<String>> options) {
    Flag flag = Flag.named(name).orElse(null);
    if (flag == null) {
      String hint = Help.nearest(name, Arrays.stream(Flag.values()).map(Flag::word));
      throw badOptions("%s has the unknown option %s; %s", file, Printable.quote(name), hint);
    }
    String text = flag == Flag.DELIMITER || flag == Flag.NULL ? value : value.strip();
    if (flag.isSwitch() && !text.matches("(?i)true|false|")) {
      throw badOptions("%s sets %s to %s; write true or false", file, name, Printable.quote(text));
    }
    options.computeIfAbsent(flag, unused -> new ArrayList<>()).add(text);
  }

  /** Reads a small UTF-8 file that an option names. */
  static String text(Flag flag, String file, Configuration conf) {
    Path path = new Path(file);
    try (InputStream in =
        BOMInputStream.builder()
            .setInputStream(
                path.toUri().getScheme() == null
                    ? new FileInputStream(file)
                    : path.getFileSystem(conf).open(path))
            .get()) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw badOptions(
            "%s %s is over the limit of 1 MiB; check that it is the right file", flag, file);
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw badOptions("%s %s is not UTF-8; save it as UTF-8", flag, file);
    } catch (IOException e) {
      throw badOptions("Cannot read %s %s: %s", flag, file, e.getMessage());
    }
  }
}
