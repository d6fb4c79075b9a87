package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.ledger.WriteRecord;
import io.saltload.testing.Run;
import io.saltload.testing.memory.EffectHook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A second driver of the same command runs from start to end, at each moment of the first. */
@Tag("slow")
class OvertakingTest {
  private static final String LOAD = "load --time t --input /in/";
  private static final String WINDOW = " --from 2024-01-01 --to 2024-01-02";

  private static Stage prepared() throws IOException {
    Stage stage = new Stage("--regions 2", null, false);
    stage.cluster.write(
        "/in/old.csv",
        "t,id,v\n2024-01-01T00:00Z,a,1\n2024-01-01T01:00Z,b,1\n2024-01-01T02:00Z,a,1\n");
    stage.cluster.write("/in/new.csv", "t,id,v\n2024-01-01T00:00Z,a,2\n2024-01-01T03:00Z,b,2\n");
    stage.run(LOAD + "old.csv --load-id old").ok();
    return stage;
  }

  private static Map<Place, String> values(Stage stage) throws IOException {
    Map<Place, String> values = new TreeMap<>();
    stage.read().shown().forEach((place, version) -> values.put(place, version.getValue()));
    return values;
  }

  @ParameterizedTest
  @CsvSource({
    "," + LOAD + "new.csv",
    "," + LOAD + "new.csv --mode put",
    "," + LOAD + "new.csv --verify files --replace" + WINDOW,
    ",delete" + WINDOW,
    LOAD + "new.csv --load-id new --replace" + WINDOW + ",undo --load-id new"
  })
  void bothEndVerifiedAndLeaveWhatAnUndoNeeds(@Nullable String before, String command)
      throws IOException {
    Stage alone = prepared();
    Map<Place, String> old = values(alone);
    Stream.of(before, command).filter(Objects::nonNull).forEach(line -> alone.run(line).ok());
    boolean overtaken = true;
    for (int moments = 0; overtaken; moments++) {
      Stage stage = prepared();
      Stream.ofNullable(before).forEach(line -> stage.run(line).ok());
      int[] left = {moments};
      stage.cluster.onEffect(
          (moment, effect) -> {
            if (left[0]-- == 0) {
              stage.run(command).ok();
            }
          });
      Run first = stage.run(command);
      overtaken = left[0] < 0;
      stage.cluster.onEffect(EffectHook.NONE);

      assertThat(first.exit).as("overtaken at moment %d: %s", moments, first.out).isZero();
      assertThat(first.text("verified")).isEqualTo("true");
      assertThat(values(stage)).as("overtaken at moment %d", moments).isEqualTo(values(alone));
      List<WriteRecord> writes = new ArrayList<>(stage.ledger.history().writes);
      Collections.reverse(writes);
      writes.stream()
          .filter(write -> write.stands() && !write.id.equals("old"))
          .forEach(write -> stage.run("undo --load-id " + write.id).ok());
      assertThat(values(stage)).as("undone, after moment %d", moments).isEqualTo(old);
    }
  }
}
