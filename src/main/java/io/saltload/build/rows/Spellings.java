package io.saltload.build.rows;

import io.saltload.input.InputSample;
import io.saltload.input.record.Limits;
import io.saltload.input.record.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Gives a column one qualifier, in whatever letter case each file has its name: the table's, or
 * else the first file's.
 */
final class Spellings {
  /** By the name in lower case. */
  private final Map<String, String> usual = new HashMap<>();

  /** Names that the table or one record has in two cases are two columns, and stay as they are. */
  Spellings(List<String> ofTable, InputSample sample) {
    Set<String> plural = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    plural.addAll(Names.twins(ofTable));
    Stream.concat(
            ofTable.stream(),
            sample.heads.inputs().stream()
                .map(input -> sample.heads.namesOf(input, sample.looseNames()))
                .distinct()
                .flatMap(List::stream))
        .filter(name -> !plural.contains(name) && !sample.caseMatters(name))
        .distinct()
        .limit(2L * Limits.COLUMNS)
        .forEach(name -> usual.putIfAbsent(name.toLowerCase(Locale.ROOT), name));
  }

  void applyTo(List<String> names) {
    List<String> twins = Names.twins(names);
    names.replaceAll(
        name ->
            Names.find(twins, name) >= 0
                ? name
                : usual.getOrDefault(name.toLowerCase(Locale.ROOT), name));
  }
}
