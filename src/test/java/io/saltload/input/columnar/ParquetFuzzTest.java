package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Tag;

/** Coverage-guided fuzzing of reading a Parquet column's pages. */
@Tag("fuzz")
class ParquetFuzzTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message m { optional binary s; }");
  private static final int NULL_LEVEL = 0;
  private static final int FULL_LEVEL = 1;
  private static final int IMPOSSIBLE_LEVEL = 2;
  private static final int MISSING_LEVEL = 3;
  private static final HeapByteBufferAllocator HEAP = new HeapByteBufferAllocator();

  /**
   * A column gives back what was written. An impossible or missing level is refused, and so is a
   * record past the last page.
   */
  @FuzzTest(maxDuration = "60s")
  void pages(FuzzedDataProvider data) throws IOException {
    WrittenColumn written = new WrittenColumn();
    for (int pages = data.consumeInt(1, 4); pages > 0; pages--) {
      written.addPage(data);
    }
    int sound = written.soundRecords();
    int claimed =
        written.levels.size() + (sound < written.levels.size() ? 0 : data.consumeInt(0, 1));
    if (claimed == 0) {
      // An empty row group is never opened.
      return;
    }
    ListedPages pages = new ListedPages(written.words.toDictPageAndClose(), written.pages, claimed);
    List<Optional<String>> read = new ArrayList<>();
    Throwable refusal = catchThrowable(() -> readAll(pages, read));
    assertThat(refusal != null).as("refused with %s", refusal).isEqualTo(sound < claimed);
    // Damage may show before the records ahead of it are read.
    int end = refusal == null ? sound : Math.min(sound, read.size());
    assertThat(read).isEqualTo(written.records.subList(0, end));
  }

  private static void readAll(ListedPages pages, List<Optional<String>> read) throws IOException {
    ParquetGroup group = pages.asGroup(SCHEMA, "parquet-mr version 1.15.0 (build abcd)");
    while (read.size() < pages.getRowCount()) {
      read.add(ListedPages.nextOf(group));
    }
  }

  /** Pages of either version, plain or with a dictionary, and what their records hold. */
  private static final class WrittenColumn {
    final ValuesWriter words =
        new PlainBinaryDictionaryValuesWriter(
            Integer.MAX_VALUE, Encoding.RLE_DICTIONARY, Encoding.PLAIN, HEAP);
    final List<DataPage> pages = new ArrayList<>();
    final List<Integer> levels = new ArrayList<>();
    final List<Optional<String>> records = new ArrayList<>();

    int soundRecords() {
      return (int) levels.stream().takeWhile(level -> level <= FULL_LEVEL).count();
    }

    void addPage(FuzzedDataProvider data) throws IOException {
      int count = data.consumeInt(0, 300);
      List<Integer> own = new ArrayList<>();
      BytesInput runs = runs(data, count, own);
      // The writer makes no dictionary without a word.
      boolean plain = !own.subList(0, count).contains(FULL_LEVEL) || data.consumeBoolean();
      ValuesWriter writer = plain ? new PlainValuesWriter(64, 4096, HEAP) : words;
      for (int level : own.subList(0, count)) {
        levels.add(level);
        records.add(level == FULL_LEVEL ? Optional.of(write(data, writer)) : Optional.empty());
      }
      BytesInput values = BytesInput.from(writer.getBytes().toInputStream().readAllBytes());
      Encoding encoding = writer.getEncoding();
      writer.reset();
      if (data.consumeBoolean()) {
        int nulls = Collections.frequency(own.subList(0, count), NULL_LEVEL);
        pages.add(
            DataPageV2.uncompressed(
                count, nulls, count, BytesInput.empty(), runs, encoding, values, null));
      } else {
        BytesInput bytes = BytesInput.concat(BytesInput.fromInt((int) runs.size()), runs, values);
        pages.add(
            new DataPageV1(
                bytes, count, (int) bytes.size(), null, Encoding.RLE, Encoding.RLE, encoding));
      }
    }

    private static String write(FuzzedDataProvider data, ValuesWriter writer) {
      byte[] value = data.consumeBytes(data.consumeInt(0, 10));
      writer.writeBytes(Binary.fromConstantByteArray(value));
      return new String(value, ISO_8859_1);
    }

    /** Encodes levels in runs that no writer need have chosen, and may stop too soon. */
    private static BytesInput runs(FuzzedDataProvider data, int count, List<Integer> levels)
        throws IOException {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      while (levels.size() < count) {
        if (data.consumeInt(0, 7) == 7) {
          levels.addAll(Collections.nCopies(count - levels.size(), MISSING_LEVEL));
        } else if (data.consumeBoolean()) {
          byte bits = data.consumeByte();
          BytesUtils.writeUnsignedVarInt(1 << 1 | 1, out);
          out.write(bits);
          for (int bit = 0; bit < Byte.SIZE; bit++) {
            levels.add(bits >> bit & 1);
          }
        } else {
          int length = data.consumeBoolean() ? data.consumeInt(1, 301) : count - levels.size();
          int level = data.pickValue(new int[] {FULL_LEVEL, NULL_LEVEL, IMPOSSIBLE_LEVEL});
          BytesUtils.writeUnsignedVarInt(length << 1, out);
          out.write(level);
          levels.addAll(Collections.nCopies(length, level));
        }
      }
      return BytesInput.from(out.toByteArray());
    }
  }
}
