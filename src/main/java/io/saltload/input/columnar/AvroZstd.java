package io.saltload.input.columnar;

import io.airlift.compress.zstd.ZstdInputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.avro.file.Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.jspecify.annotations.Nullable;

/** Avro's zstandard codec in pure Java, as its own needs a native library. */
final class AvroZstd extends Codec {
  static synchronized void register() {
    CodecFactory.addCodec(
        DataFileConstants.ZSTANDARD_CODEC,
        new CodecFactory() {
          @Override
          protected Codec createInstance() {
            return new AvroZstd();
          }
        });
  }

  @Override
  public String getName() {
    return DataFileConstants.ZSTANDARD_CODEC;
  }

  @Override
  public ByteBuffer compress(ByteBuffer block) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new ZstdOutputStream(packed)) {
      out.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
    }
    return ByteBuffer.wrap(packed.toByteArray());
  }

  @Override
  public ByteBuffer decompress(ByteBuffer block) throws IOException {
    try (InputStream in =
        new ZstdInputStream(
            new ByteArrayInputStream(
                block.array(), block.arrayOffset() + block.position(), block.remaining()))) {
      return ByteBuffer.wrap(in.readAllBytes());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AvroZstd;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
