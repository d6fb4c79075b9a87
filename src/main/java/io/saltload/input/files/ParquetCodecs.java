package io.saltload.input.files;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Parquet's codecs in pure Java. Its own need native libraries, which a job jar cannot relocate.
 */
public final class ParquetCodecs implements CompressionCodecFactory {
  private static final int LARGEST_HADOOP_BLOCK = 256 << 10;

  /** Writes snappy, whatever is asked for. */
  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    SnappyCompressor snappy = new SnappyCompressor();
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput page) throws IOException {
        byte[] plain = page.toInputStream().readAllBytes();
        byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
        return BytesInput.from(
            packed, 0, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
      }

      @Override
      public CompressionCodecName getCodecName() {
        return CompressionCodecName.SNAPPY;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        return name == CompressionCodecName.UNCOMPRESSED
            ? page
            : BytesInput.from(unpack(name, page.toInputStream(), size));
      }

      @Override
      public void decompress(ByteBuffer page, int packedSize, ByteBuffer target, int size)
          throws IOException {
        byte[] packed = new byte[packedSize];
        page.get(packed);
        target.put(decompress(BytesInput.from(packed), size).toInputStream().readAllBytes());
      }

      @Override
      public void release() {}
    };
  }

  private static byte[] unpack(CompressionCodecName name, InputStream page, int size)
      throws IOException {
    switch (name) {
      case SNAPPY:
        return block(new SnappyDecompressor(), page, size);
      case ZSTD:
        return block(new ZstdDecompressor(), page, size);
      case LZ4_RAW:
        return block(new Lz4Decompressor(), page, size);
      case LZ4:
        return IOUtils.toByteArray(
            new Lz4HadoopStreams(Math.max(size, LARGEST_HADOOP_BLOCK)).createInputStream(page),
            size);
      case LZO:
        return IOUtils.toByteArray(
            new LzoHadoopStreams(Math.max(size, LARGEST_HADOOP_BLOCK)).createInputStream(page),
            size);
      case GZIP:
        return IOUtils.toByteArray(new GZIPInputStream(page), size);
      default:
        throw new IOException(
            "Saltload cannot read the codec " + name + "; use snappy, gzip, zstd or lz4");
    }
  }

  private static byte[] block(Decompressor codec, InputStream page, int size) throws IOException {
    byte[] packed = IOUtils.toByteArray(page, page.available());
    byte[] plain = new byte[size];
    if (size > 0 && codec.decompress(packed, 0, packed.length, plain, 0, size) != size) {
      throw new IOException("a page is shorter than it says");
    }
    return plain;
  }

  @Override
  public void release() {}
}
