package io.saltload.input.record;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Matches the names in options to the names in a file. */
public final class Names {
  private Names() {}

  /** Returns where a name stands, or -1. Letter case matters only to tell two candidates apart. */
  public static int find(List<String> names, String wanted) {
    int exact = names.indexOf(wanted);
    for (int i = 0; exact < 0 && i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(wanted)) {
        return i;
      }
    }
    return exact < 0 && wanted.matches("_c\\d{1,4}") ? labelled(names).indexOf(wanted) : exact;
  }

  /**
   * Calls a column without a name, such as pandas' index, by its place. One after the last name
   * stays unnamed.
   */
  public static List<String> labelled(List<String> names) {
    List<String> labels = new ArrayList<>(names);
    boolean namedFollows = false;
    for (int i = names.size() - 1; i >= 0; i--) {
      labels.set(i, namedFollows && names.get(i).isEmpty() ? "_c" + i : names.get(i));
      namedFollows |= !names.get(i).isEmpty();
    }
    return labels;
  }

  /** Returns where each name stands, or null if one is missing. */
  public static int @Nullable [] findAll(List<String> names, List<String> wanted) {
    int[] found = wanted.stream().mapToInt(name -> find(names, name)).toArray();
    return Arrays.stream(found).allMatch(index -> index >= 0) ? found : null;
  }

  /** Returns the first few names, for a message. */
  public static String show(List<String> names) {
    return names.stream().limit(20).map(Printable::quote).collect(joining(", "))
        + (names.size() > 20 ? ", ..." : "");
  }

  /** Returns the names that differ from an earlier one only in letter case. */
  public static List<String> twins(List<String> names) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return names.stream().filter(name -> !seen.add(name)).collect(toList());
  }
}
