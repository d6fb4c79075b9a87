package io.saltload.table;

import io.saltload.internal.FamilySettings;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/**
 * Column families from text such as {@code d:versions=5,ttl=30d}.
 *
 * @deprecated It serves only the command line.
 */
@Deprecated
@SuppressWarnings("InlineMeSuggester") // The delegates' targets are not for users.
public final class Families {
  /** The family that cells go under unless another is named. */
  public static final String DEFAULT = FamilySettings.DEFAULT;

  /** The settings that a family takes. */
  public static final List<String> SETTINGS = FamilySettings.SETTINGS;

  private Families() {}

  /** Returns the family that the text describes, over the shared settings. */
  public static ColumnFamilyDescriptor parse(String text, Map<String, String> shared) {
    return FamilySettings.parse(text, shared);
  }

  /** Returns whether an existing family has every setting that is stated. */
  public static boolean agrees(
      ColumnFamilyDescriptor existing, String text, Map<String, String> shared) {
    return FamilySettings.agrees(existing, text, shared);
  }

  /** Returns the name in a family's text. */
  public static String nameOf(String text) {
    return FamilySettings.nameOf(text);
  }
}
