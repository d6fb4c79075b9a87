package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns and zone of a load, which later ones are compared with. A cell beside its record. */
public final class LoadShape {
  /** Each as {@code family:qualifier}. */
  public final List<String> columns;

  public final @Nullable String zone;

  public LoadShape(Collection<String> columns, @Nullable String zone) {
    this.columns = List.copyOf(columns);
    this.zone = zone;
  }

  byte[] encode() {
    JsonObject json = new JsonObject();
    StoredJson.putTexts(json, "columns", columns);
    StoredJson.putText(json, "zone", zone);
    return json.toString().getBytes(UTF_8);
  }

  static LoadShape decode(byte[] stored) {
    JsonObject json = StoredJson.parse(stored);
    return new LoadShape(StoredJson.texts(json, "columns"), StoredJson.text(json, "zone"));
  }
}
