package io.saltload.source.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** No current writer lets a string's prefix reach into the page before, so these are made here. */
class SharedPrefixTest {
  private static final ColumnDescriptor COLUMN =
      MessageTypeParser.parseMessageType("message m { required binary s; }").getColumns().get(0);

  @Test
  void anOldWritersPrefixComesFromThePageBefore() throws IOException {
    assertThat(secondString("parquet-mr version 1.7.0 (build abcd)")).isEqualTo("site-2");
  }

  @Test
  void aLaterWritersPagesStandAlone() {
    assertThatThrownBy(() -> secondString("parquet-mr version 1.8.1 (build abcd)"))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  private static String secondString(String writer) throws IOException {
    ParquetPages pages = new ParquetPages(COLUMN, of(page(0, "site-1"), page(5, "2")), writer, 1);
    assertThat(pages.ready()).isEqualTo(1);
    return pages.values.readBytes().toStringUsingUTF8();
  }

  private static DataPage page(int prefixLength, String suffix) {
    HeapByteBufferAllocator heap = new HeapByteBufferAllocator();
    ValuesWriter prefixes = new DeltaBinaryPackingValuesWriterForInteger(64, 64, heap);
    ValuesWriter suffixes = new DeltaLengthByteArrayValuesWriter(64, 64, heap);
    prefixes.writeInteger(prefixLength);
    suffixes.writeBytes(Binary.fromString(suffix));
    BytesInput bytes = BytesInput.concat(prefixes.getBytes(), suffixes.getBytes());
    return new DataPageV1(
        bytes, 1, (int) bytes.size(), null, Encoding.RLE, Encoding.RLE, Encoding.DELTA_BYTE_ARRAY);
  }

  private static PageReader of(DataPage... pages) {
    Iterator<DataPage> rest = List.of(pages).iterator();
    return new PageReader() {
      @Override
      public @Nullable DictionaryPage readDictionaryPage() {
        return null;
      }

      @Override
      public long getTotalValueCount() {
        return pages.length;
      }

      @Override
      public DataPage readPage() {
        return rest.next();
      }
    };
  }
}
