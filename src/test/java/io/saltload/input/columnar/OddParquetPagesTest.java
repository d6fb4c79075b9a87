package io.saltload.input.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** Pages that no current writer makes. */
class OddParquetPagesTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message m { required binary s; }");
  private static final String WRITER = "parquet-mr version 1.8.1 (build abcd)";

  @Test
  void anOldWritersPrefixComesFromThePageBefore() throws IOException {
    assertThat(secondString("parquet-mr version 1.7.0 (build abcd)")).isEqualTo("site-2");
  }

  @Test
  void aLaterWritersPagesStandAlone() throws IOException {
    assertThatThrownBy(() -> secondString(WRITER))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void aNegativeIdIsDamageAndNoNull() throws IOException {
    // A width of 32 bits, and a run of one id.
    BytesInput ids = BytesInput.from(new byte[] {32, 2, -1, -1, -1, -1});
    DictionaryPage emptyWord = new DictionaryPage(BytesInput.fromInt(0), 1, Encoding.PLAIN);
    ListedPages pages = new ListedPages(emptyWord, List.of(page(ids, Encoding.RLE_DICTIONARY)), 1);
    assertThatThrownBy(() -> pages.asGroup(SCHEMA, WRITER).read())
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void anEmptyPageIsPassedOver() throws IOException {
    DataPage empty =
        new DataPageV1(BytesInput.empty(), 0, 0, null, Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
    ParquetGroup group =
        new ListedPages(null, List.of(empty, page(0, "a"), empty, page(0, "b")), 2)
            .asGroup(SCHEMA, WRITER);
    assertThat(ListedPages.nextOf(group)).hasValue("a");
    assertThat(ListedPages.nextOf(group)).hasValue("b");
  }

  @Test
  void aColumnWithTooFewValuesIsDamage() throws IOException {
    ListedPages pages = new ListedPages(null, List.of(page(0, "only")), 2);
    assertThatThrownBy(() -> pages.asGroup(SCHEMA, WRITER))
        .hasMessageContaining("fewer records than it says");
  }

  private static String secondString(String writer) throws IOException {
    ParquetGroup group =
        new ListedPages(null, List.of(page(0, "site-1"), page(5, "2")), 2).asGroup(SCHEMA, writer);
    group.read();
    return ListedPages.nextOf(group).orElseThrow();
  }

  private static DataPage page(int prefixLength, String suffix) {
    HeapByteBufferAllocator heap = new HeapByteBufferAllocator();
    ValuesWriter prefixes = new DeltaBinaryPackingValuesWriterForInteger(64, 64, heap);
    ValuesWriter suffixes = new DeltaLengthByteArrayValuesWriter(64, 64, heap);
    prefixes.writeInteger(prefixLength);
    suffixes.writeBytes(Binary.fromString(suffix));
    return page(
        BytesInput.concat(prefixes.getBytes(), suffixes.getBytes()), Encoding.DELTA_BYTE_ARRAY);
  }

  private static DataPage page(BytesInput value, Encoding encoding) {
    return new DataPageV1(value, 1, (int) value.size(), null, Encoding.RLE, Encoding.RLE, encoding);
  }
}
