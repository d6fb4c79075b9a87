package io.saltload.history;

import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.key.TimeWindow;
import io.saltload.stored.Fixture;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** A load or a replace that the first release began, in a stored fixture. */
final class StoredOrder extends Order {
  private final Fixture fixture;
  private final List<String> words;
  private final List<Datum> data;

  StoredOrder(String name, Fixture fixture, Fixture.Command command) throws IOException {
    super(name, fixture.inputs());
    this.fixture = fixture;
    words = Run.words(command.line.replace("@", fixture.inputsUri()));
    data =
        Files.readAllLines(new File(folder, "in.csv").toPath()).stream()
            .skip(1)
            .map(StoredOrder::datumOf)
            .collect(toList());
  }

  private static Datum datumOf(String record) {
    String[] fields = record.split(",", -1);
    long slot = (Instant.parse(fields[0]).toEpochMilli() - Sample.START) / Datum.SLOT;
    return new Datum((int) slot, fields[1], "v", fields[2]);
  }

  @Override
  List<String> words() {
    return new ArrayList<>(words);
  }

  @Override
  Model.Write writeFor(JsonObject load) {
    return new Model.Write(
        Datum.cellsOf(data.stream()),
        words.contains("--replace")
            ? Datum.cellsIn(new TimeWindow(dayAfter("--from"), dayAfter("--to")), null)
            : cell -> false);
  }

  private long dayAfter(String option) {
    return LocalDate.parse(words.get(words.indexOf(option) + 1)).toEpochDay() * Datum.DAY;
  }

  @Override
  boolean owns(JsonObject load) {
    return load.get("firstFile").getAsString().startsWith(fixture.inputsUri() + name + "/");
  }

  @Override
  public String toString() {
    return name + " is the first release's " + String.join(" ", words) + ", with " + data;
  }
}
