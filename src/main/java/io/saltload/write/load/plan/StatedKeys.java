package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.record.Allow;
import io.saltload.internal.Printable;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.TableLayout;
import io.saltload.write.TableOptions;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Settles a table's keys between its layout and what the options say. */
final class StatedKeys {
  private StatedKeys() {}

  /** Returns the layout of a table that is to be created. */
  static TableLayout ofNew(TableOptions options) {
    if (options.ignoresLayout) {
      return unstored(TableDescriptorBuilder.newBuilder(options.name).build(), options);
    }
    KeyLayout keys =
        options
            .template(ZoneOffset.UTC)
            .map(KeyLayout::new)
            .orElseGet(
                () ->
                    new KeyLayout(
                        Objects.requireNonNullElse(options.keyOrder, KeyFormat.TIME_FIRST),
                        Objects.requireNonNullElse(options.buckets, KeyLayout.MAX_BUCKETS),
                        idsIn(options)));
    return TableLayout.create(keys, Objects.requireNonNullElse(options.cells, CellFormat.COLUMNS))
        .withTypes(options.inheritedTypes);
  }

  private static List<String> idsIn(TableOptions options) {
    return Objects.requireNonNullElse(options.idColumns, List.of());
  }

  private static TableLayout unstored(TableDescriptor table, TableOptions options) {
    return TableLayout.forOneLoad(table, options.template(ZoneOffset.UTC).orElseThrow());
  }

  /** Returns the layout that a table has, or else the one that the options state for it. */
  static TableLayout ofExisting(TableDescriptor table, TableOptions options) {
    if (options.ignoresLayout) {
      return unstored(table, options);
    }
    return options.keyTemplate != null && TableLayout.storedIn(table).isEmpty()
        ? TableLayout.ofAnothers(table, options.template(ZoneOffset.UTC).orElseThrow())
        : TableLayout.of(table, options.buckets, idsIn(options));
  }

  /** Returns the option that asks for other keys than the layout's, if one does. */
  static Optional<String> contradiction(TableLayout current, TableOptions options) {
    KeyTemplate own = current.keys().template().orElse(null);
    if (own == null) {
      return Optional.of("--id " + String.join(",", idsIn(options)))
          .filter(option -> options.idColumns != null && !current.hasIdColumns(idsIn(options)));
    }
    KeyTemplate wanted = wanted(own, options);
    boolean isOtherZone = wanted.toString().equals(own.toString());
    // Another program's rows show whether a template fits, but not its zone.
    if (wanted.equals(own)
        || (current.isOfAnothers() && (!isOtherZone || options.allowsOtherKeys))) {
      return Optional.empty();
    }
    return Optional.of(
        isOtherZone
            ? "--zone "
                + wanted.zone()
                + ", instead of "
                + own.zone()
                + (current.isOfAnothers() ? " and without " + Allow.OTHER_KEYS.option() : "")
                + ","
            : "--key-template " + Printable.forShell(wanted.toString()));
  }

  private static KeyTemplate wanted(KeyTemplate own, TableOptions options) {
    return options
        .template(own.zone())
        .orElseGet(
            () ->
                new KeyTemplate(
                    own.toString(), Objects.requireNonNullElse(options.zone, own.zone())));
  }

  /**
   * Returns the layout with the keys that the options ask for. Salted keys and a template never
   * trade places.
   */
  static TableLayout restated(TableLayout current, TableOptions options) {
    KeyTemplate own = current.keys().template().orElse(null);
    if (own == null ? options.keyTemplate != null : options.idColumns != null) {
      throw badOptions(
          "Table %s has keys by %s; leave out %s, or load it into a new table with --source-table",
          options.name, current.keys(), own == null ? "--key-template" : "--id");
    }
    return own != null
        ? current.withKeys(new KeyLayout(wanted(own, options)))
        : options.idColumns == null ? current : current.withIdColumns(options.idColumns);
  }
}
