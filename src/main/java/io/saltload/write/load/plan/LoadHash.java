package io.saltload.write.load.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.TableLayout;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tells loads apart: the same files and row-shaping options on the same table give the same hash,
 * in every release. An option counts by its name and only off its default, so a new one changes no
 * earlier hash.
 */
final class LoadHash {
  private final MessageDigest sha256 = DigestUtils.getSha256Digest();

  private LoadHash() {}

  static String of(TableLayout layout, List<String> fingerprints, LoadOptions options) {
    return of(layout, fingerprints, options, ShapingOptions.of(options));
  }

  static String of(
      TableLayout layout,
      List<String> fingerprints,
      LoadOptions options,
      Map<String, @Nullable Object> named) {
    SortedMap<String, @Nullable Object> left = new TreeMap<>(named);
    LoadHash hash = new LoadHash();
    hash.add(Arrays.asList(layout.tableId(), layout.keys().buckets()));
    hash.add(layout.keys().idColumns());
    layout
        .keys()
        .template()
        .ifPresent(template -> hash.add(List.of("template", template, template.zone())));
    hash.add(fingerprints);
    // Release 0.1 hashed these in this order, also at their defaults.
    hash.add(take(left, "format", "delimiter", "quotes", "encoding", "skip-lines", "null", "zone"));
    for (String list : List.of("field-names", "time", "time-format")) {
      hash.add((List<?>) requireNonNull(left.remove(list)));
    }
    hash.add(take(left, "family", "skip-empty-cells", "on-conflict", "from", "to", "replace"));
    options.rows.picks.forEach(pick -> hash.add(List.of(pick.name, pick.column)));
    options.rows.parts.forEach(
        (file, part) -> hash.add(List.of("part", file, part.from(), part.to())));
    left.forEach(
        (name, value) -> {
          if (!Objects.equals(value, ShapingOptions.DEFAULTS.get(name))) {
            hash.add(Arrays.asList("option", name, value));
          }
        });
    return Hex.encodeHexString(hash.sha256.digest());
  }

  private static List<@Nullable Object> take(Map<String, @Nullable Object> named, String... names) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String name : names) {
      values.add(named.remove(name));
    }
    return values;
  }

  static String ofFiles(List<SourceFile> files) {
    LoadHash hash = new LoadHash();
    hash.add(files.stream().map(SourceFile::fingerprint).collect(Collectors.toList()));
    return Hex.encodeHexString(hash.sha256.digest());
  }

  private void add(List<?> values) {
    sha256.update((values.size() + ";").getBytes(UTF_8));
    for (Object value : values) {
      sha256.update(
          (value == null ? "-" : value.toString().length() + ":" + value).getBytes(UTF_8));
    }
  }
}
