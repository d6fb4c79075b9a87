package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Column;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns and zone of a load. Stored as JSON in a cell beside its record. */
public final class LoadShape {
  /** Each as {@code family:qualifier}, in print. */
  public List<String> columns = List.of();

  /** That of the table's last load with local times, which may be this one. */
  public @Nullable String zone;

  /** Columns that only earlier loads had, for their spelling. Null if there is none. */
  public @Nullable List<String> earlierColumns;

  /** For JSON, in which an empty list of columns may be left out. */
  LoadShape() {}

  public LoadShape(Collection<String> columns, @Nullable String zone) {
    this.columns = List.copyOf(columns);
    this.zone = zone;
  }

  public List<Column> parsedColumns() {
    return columns.stream()
        .map(name -> name.split(":", 2))
        .map(parts -> new Column(ByteText.parse(parts[0]), ByteText.parse(parts[1])))
        .sorted()
        .collect(toList());
  }
}
