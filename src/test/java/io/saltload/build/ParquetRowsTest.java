package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.cli.LocalBuild;
import io.saltload.input.InputSample;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.Fields;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.NamedValues;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A Parquet record must give the row, or the reject, that the text of its values gives. */
@Tag("slow")
class ParquetRowsTest {
  private enum Choice {
    ID_FIRST,
    TWO_IDS,
    FOLDERS,
    PICKS,
    WINDOW,
    SKIP_EMPTY,
    SMALL_CELLS,
    WIDE,
    PLAIN_PAGES,
    // Each of these has seeds of its own.
    NO_ID,
    ONLY_IDS,
    PACKED,
    TYPED,
    NULL_TEXT,
    OTHER_TIME_FORMAT
  }

  private static final List<Choice> SPECIAL =
      List.copyOf(EnumSet.range(Choice.NO_ID, Choice.OTHER_TIME_FORMAT));
  private static final int RECORDS = 600;
  private static final int SMALL_CELL = 4500;

  /** More than one byte can number. */
  private static final int WIDE_COLUMNS = 140;

  private static final List<String> ODD_TEXT =
      List.of("", "NA", "a|b", "tab\t", "nul\0", "8 bytes!", "nine bytes", "café", "x".repeat(200));

  @TempDir File folder;
  private final Set<Choice> choices = EnumSet.noneOf(Choice.class);
  private final Configuration conf = LocalBuild.conf();
  private final List<Map<String, byte @Nullable []>> written = new ArrayList<>();
  private SplittableRandom random;

  static IntStream seeds() {
    return IntStream.range(0, 48);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsAndRejectsAreThoseOfTheValuesAsText(int seed) throws IOException, BadRecordException {
    random = new SplittableRandom(seed);
    EnumSet.range(Choice.ID_FIRST, Choice.PLAIN_PAGES).stream()
        .filter(choice -> random.nextInt(3) == 0)
        .forEach(choices::add);
    if (seed < 2 * SPECIAL.size()) {
      choices.add(SPECIAL.get(seed / 2));
      choices.removeAll(EnumSet.of(Choice.ID_FIRST, Choice.TWO_IDS));
    }
    InputSample sample = sample(write());
    RowRules rules =
        new RowRules(conf, input(), options(), layout(), Set.of("d", "e"), List.of(), sample);
    SourceFile file = sample.heads.files().get(0);
    InputHead head = sample.heads.of(file);
    try (SliceReader reader = head.source.open(sample.heads.opener, InputSlice.whole(file, head))) {
      RowEncoder ofFile = new RowEncoder(rules);
      RowEncoder ofText = new RowEncoder(rules);
      List<String> outcomes = new ArrayList<>();
      for (Map<String, byte @Nullable []> values : written) {
        assertThat(reader.next()).isTrue();
        String outcome = outcome(reader.fields(), ofFile, rules);
        assertThat(outcome)
            .as("record %d with %s", reader.linesBefore(), choices)
            .isEqualTo(outcome(asFields(values, sample.heads.opener.choice), ofText, rules));
        outcomes.add(outcome);
      }
      assertThat(reader.next()).isFalse();
      assertThat(outcomes)
          .filteredOn(outcome -> outcome.startsWith("row"))
          .hasSizeGreaterThan(RECORDS / 10);
      assertThat(outcomes).contains("reject TIME");
    }
  }

  private Fields asFields(Map<String, byte @Nullable []> values, ColumnChoice choice)
      throws BadRecordException {
    NamedValues record = new NamedValues(input().nullText);
    values.keySet().stream()
        .filter(choice::needs)
        .forEach(name -> record.add(name, values.get(name)));
    if (choices.contains(Choice.FOLDERS)) {
      record.add("site", text("north wing"));
      record.add("floor", text(2));
      record.add("room", null);
    }
    return record.fields();
  }

  private static String outcome(Fields fields, RowEncoder encoder, RowRules rules) {
    try {
      long millis = encoder.timeOf(fields);
      return rules.options.window.contains(millis)
          ? "row " + Bytes.toStringBinary(encoder.encode(fields, millis, 7, 0))
          : "outside";
    } catch (BadRecordException reject) {
      return "reject " + reject.reason().name();
    }
  }

  private static byte[] text(Object value) {
    return value.toString().getBytes(UTF_8);
  }

  private File write() throws IOException {
    int more = choices.contains(Choice.WIDE) ? WIDE_COLUMNS : 0;
    String folders = "id=loses/site=north%20wing/floor=2/room=__HIVE_DEFAULT_PARTITION__/";
    return Columnar.parquet(
        new File(folder, (choices.contains(Choice.FOLDERS) ? folders : "") + "a.parquet"),
        writer ->
            writer
                .withRowGroupSize(20_000L)
                .withDictionaryEncoding(!choices.contains(Choice.PLAIN_PAGES)),
        "optional int64 t (TIMESTAMP(MILLIS,true)); optional binary id (STRING); optional int32 n;"
            + " optional double v; optional binary note;"
            + IntStream.range(0, more)
                .mapToObj(i -> "optional int32 c" + i + ";")
                .collect(joining()),
        RECORDS,
        (record, i) -> written.add(fill(record, i, more)));
  }

  /** Returns the text of the values that it adds. */
  private Map<String, byte @Nullable []> fill(Group record, int i, int more) {
    Map<String, byte @Nullable []> values = new LinkedHashMap<>();
    List.of("t", "id", "n", "v", "note").forEach(name -> values.put(name, null));
    if (!rarely()) {
      long size = rarely() ? random.nextLong() >> random.nextInt(30) : Sample.START + i;
      long millis = rarely() ? -size : size;
      record.append("t", millis);
      values.put("t", text(Instant.ofEpochMilli(millis)));
    }
    if (!rarely()) {
      Binary id = rarely() ? odd() : Binary.fromString("s" + i % 7);
      record.append("id", id);
      values.put("id", id.getBytes());
    }
    if (!rarely()) {
      record.append("n", i % 5);
      values.put("n", text(i % 5));
    }
    if (random.nextBoolean()) {
      double value = random.nextInt(1000) / 8.0;
      record.append("v", value);
      values.put("v", text(value));
    }
    if (random.nextBoolean()) {
      Binary note = odd();
      record.append("note", note);
      values.put("note", note.getBytes());
    }
    for (int column = 0; column < more; column++) {
      int value = random.nextInt(1000);
      record.append("c" + column, value);
      values.put("c" + column, text(value));
    }
    return values;
  }

  private boolean rarely() {
    return random.nextInt(20) == 0;
  }

  private Binary odd() {
    return Binary.fromConstantByteArray(
        rarely()
            ? new byte[] {'a', -1}
            : rarely()
                ? "y".repeat(SMALL_CELL - random.nextInt(500)).getBytes(UTF_8)
                : ODD_TEXT.get(random.nextInt(ODD_TEXT.size())).getBytes(UTF_8));
  }

  private InputSample sample(File file) throws IOException {
    if (choices.contains(Choice.SMALL_CELLS)) {
      conf.setInt("hbase.client.keyvalue.maxsize", SMALL_CELL);
    }
    List<String> needed =
        choices.contains(Choice.TWO_IDS)
            ? List.of("t", "id", "n", "v", "note")
            : List.of("t", "id", "v", "note");
    ColumnChoice choice =
        choices.contains(Choice.PICKS)
            ? new ColumnChoice(needed, null, TimeWindow.ALL)
            : ColumnChoice.ALL;
    return new InputSample(
        new SourceOpener(conf, input(), choice),
        new InputFiles(conf, List.of(file.toString())).files(),
        List.of());
  }

  private InputOptions input() {
    InputOptions input = new InputOptions();
    input.timeColumns = List.of("t");
    input.timeFormats =
        choices.contains(Choice.OTHER_TIME_FORMAT)
            ? List.of("epoch-millis", "iso")
            : List.of("iso");
    input.nullText = choices.contains(Choice.NULL_TEXT) ? "NA" : null;
    return input;
  }

  private RowOptions options() {
    RowOptions options = new RowOptions();
    options.skipEmptyCells = choices.contains(Choice.SKIP_EMPTY);
    if (choices.contains(Choice.PICKS)) {
      options.picks =
          List.of(
              new RowOptions.Pick("v", new Column("e", "v")),
              new RowOptions.Pick("note", new Column("d", "remark")));
    }
    if (choices.contains(Choice.WINDOW)) {
      options.window = new TimeWindow(Sample.START + 50, Sample.START + RECORDS - 50);
    }
    options.idValues = choices.contains(Choice.ONLY_IDS) ? List.of("s1", "s2") : List.of();
    return options;
  }

  private TableLayout layout() {
    List<String> ids = choices.contains(Choice.TWO_IDS) ? List.of("n", "id") : List.of("id");
    return TableLayout.create(
            new KeyLayout(
                choices.contains(Choice.ID_FIRST) ? KeyFormat.ID_FIRST : KeyFormat.TIME_FIRST,
                10,
                choices.contains(Choice.NO_ID) ? List.of() : ids),
            choices.contains(Choice.PACKED) ? CellFormat.PACKED : CellFormat.COLUMNS)
        .withTypes(choices.contains(Choice.TYPED) ? Map.of("v", ValueType.DOUBLE) : Map.of());
  }
}
