package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.LocalBuild;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.Fields;
import io.saltload.input.record.Format;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetBytesTest {
  /** Those that a reader could take for a value's end or its sign, and an ordinary one. */
  private static final byte[] BYTES = {0, 1, 127, -128, -1, 'a'};

  @TempDir File folder;
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anyBytesComeBackAndNoneIsANull(boolean dictionary) throws Exception {
    List<byte[]> words = Stream.generate(this::word).limit(500).collect(toList());
    List<byte[]> written = new ArrayList<>();
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer.withDictionaryEncoding(dictionary),
            "optional binary b;",
            20_000,
            (record, i) -> {
              written.add(words.get(random.nextInt(words.size())));
              record.append("b", Binary.fromConstantByteArray(written.get(i)));
            });
    try (SliceReader reader = open(file)) {
      for (byte[] word : written) {
        assertThat(reader.next()).isTrue();
        Fields fields = reader.fields();
        assertThat(fields.isNull(0)).isFalse();
        assertThat(Arrays.copyOf(fields.bytes(), fields.length(0))).isEqualTo(word);
      }
      assertThat(reader.next()).isFalse();
    }
  }

  @Test
  void aDictionaryTooLargeToKeepPrintedReadsTheSame() throws Exception {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer ->
                writer
                    .withDictionaryPageSize(1 << 24)
                    .withPageSize(1 << 24)
                    .withRowGroupSize(1L << 27),
            "optional binary b;",
            60,
            (record, i) -> record.append("b", ("" + i % 6).repeat(1 << 20)));
    try (SliceReader reader = open(file)) {
      for (int i = 0; i < 60; i++) {
        assertThat(reader.next() && reader.fields().text(0).equals(("" + i % 6).repeat(1 << 20)))
            .isTrue();
      }
    }
  }

  @Test
  void aRowGroupWithMoreRecordsThanItSaysIsDamage() throws Exception {
    byte[] bytes =
        Files.readAllBytes(
            Columnar.parquet(
                    new File(folder, "a"),
                    writer -> writer,
                    "required int32 v;",
                    50,
                    (record, i) -> record.append("v", i))
                .toPath());
    int at =
        bytes.length
            - 8
            - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    org.apache.parquet.format.FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, at, bytes.length));
    footer.row_groups.get(0).num_rows--;
    ByteArrayOutputStream changed = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, changed);
    System.arraycopy(changed.toByteArray(), 0, bytes, at, changed.size());
    try (SliceReader reader = open(new File(Sample.write(folder, "bad.parquet", bytes)))) {
      assertThatThrownBy(reader::next).hasMessageContaining("more records than it says");
    }
  }

  private byte[] word() {
    byte[] word = new byte[random.nextInt(50) == 0 ? 1600 : random.nextInt(11)];
    for (int i = 0; i < word.length; i++) {
      word[i] = BYTES[random.nextInt(BYTES.length)];
    }
    return word;
  }

  @Test
  void anInstantKeepsItsTextAndDoesNotOutliveItsRecord() throws Exception {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            writer -> writer,
            "optional int64 t (TIMESTAMP(NANOS,true));",
            2,
            (record, i) -> {
              if (i == 0) {
                record.append("t", -1L);
              }
            });
    try (SliceReader reader = open(file)) {
      assertThat(reader.next()).isTrue();
      assertThat(reader.fields().text(0)).isEqualTo("1969-12-31T23:59:59.999999999Z");
      assertThat(reader.next()).isTrue();
      assertThat(reader.fields().isNull(0)).isTrue();
    }
  }

  private static SliceReader open(File file) throws IOException {
    Configuration conf = LocalBuild.conf();
    SourceOpener opener = new SourceOpener(conf, new InputOptions(), ColumnChoice.ALL);
    SourceFile source = new InputFiles(conf, List.of(file.toString())).files().get(0);
    InputHead head = ColumnarSource.headOf(opener, source, Format.PARQUET);
    return head.source.open(opener, InputSlice.whole(source, head));
  }
}
