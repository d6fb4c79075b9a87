package io.saltload.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.build.RowOptions;
import io.saltload.input.InputFiles;
import io.saltload.input.InputOptions;
import io.saltload.input.SourceFile;
import io.saltload.table.TableLayout;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Tells loads apart: the same files and row-shaping options on the same table give the same hash.
 * Spelled out field by field, because a rerun by a later release must arrive at the same value.
 */
final class LoadHash {
  private final MessageDigest sha256 = DigestUtils.getSha256Digest();

  private LoadHash() {}

  static String of(TableLayout layout, InputFiles files, LoadOptions options) {
    InputOptions input = options.input;
    RowOptions rows = options.rows;
    LoadHash hash = new LoadHash();
    hash.add(Arrays.asList(layout.tableId(), layout.keys().buckets()));
    hash.add(layout.keys().idColumns());
    hash.add(files.fingerprints());
    hash.add(
        Arrays.asList(
            input.format,
            input.delimiter,
            input.quotes,
            input.encoding,
            input.skipLines,
            input.nullText,
            input.zone));
    hash.add(input.fieldNames);
    hash.add(input.timeColumns);
    hash.add(input.timeFormats);
    hash.add(
        Arrays.asList(
            rows.family,
            rows.skipEmptyCells,
            rows.onConflict,
            rows.window.from(),
            rows.window.to(),
            options.replace));
    rows.picks.forEach(pick -> hash.add(List.of(pick.name, pick.column)));
    rows.parts.forEach((file, part) -> hash.add(List.of("part", file, part.from(), part.to())));
    return Hex.encodeHexString(hash.sha256.digest());
  }

  static String ofFiles(List<SourceFile> files) {
    LoadHash hash = new LoadHash();
    hash.add(files.stream().map(SourceFile::fingerprint).collect(toList()));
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
