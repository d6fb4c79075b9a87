package io.saltload.input.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.zstd.ZstdInputStream;
import io.saltload.input.record.DamagedFileException;
import io.saltload.internal.Printable;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/**
 * The compressions that need no native Hadoop library, by their suffixes. Others are left to
 * Hadoop.
 */
public enum Packing {
  /** Hadoop's own decoder passes over a damaged block's marker, and stops quietly at a cut. */
  BZIP2(".bz2"),
  ZSTD(".zst", ".zstd"),
  XZ(".xz"),
  ZIP(".zip"),
  LZ4(".lz4"),
  SNAPPY(".snappy", ".sz");

  /** Twice what xz -9 needs. */
  private static final int XZ_MEMORY_KIB = 128 << 10;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> suffixes;

  Packing(String... suffixes) {
    this.suffixes = List.of(suffixes);
  }

  public static Optional<Packing> of(String fileName) {
    return Arrays.stream(values())
        .filter(
            packing ->
                packing.suffixes.stream().anyMatch(fileName.toLowerCase(Locale.ROOT)::endsWith))
        .findFirst();
  }

  /** Hadoop and the lz4 and snappy commands write different formats under one suffix. */
  public InputStream unpack(InputStream stored, Configuration conf) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stored, 64 << 10);
    in.mark(Magic.LENGTH);
    Magic magic = Magic.of(in.readNBytes(Magic.LENGTH)).orElse(null);
    in.reset();
    switch (this) {
      case BZIP2:
        return new BZip2CompressorInputStream(in, true);
      case ZSTD:
        return new ZstdInputStream(in);
      case XZ:
        return new XZInputStream(in, XZ_MEMORY_KIB);
      case ZIP:
        return new OnlyEntry(new ZipArchiveInputStream(in, ISO_8859_1.name(), false, true));
      case LZ4:
        return magic == Magic.LZ4_FRAMES
            ? new FramedLZ4CompressorInputStream(in, true)
            : new Lz4HadoopStreams(8 << 20).createInputStream(in);
      default:
        return magic == Magic.SNAPPY_FRAMES
            ? new FramedSnappyCompressorInputStream(in)
            : hadoopSnappy(in, conf);
    }
  }

  private static InputStream hadoopSnappy(BufferedInputStream in, Configuration conf)
      throws IOException {
    in.mark(1);
    int first = in.read();
    in.reset();
    // A block starts with its length, and Hadoop would set aside that much memory for anything.
    if (first > 0) {
      throw new IOException("it is in neither Hadoop's snappy format nor the framed one");
    }
    SnappyCodec codec = new SnappyCodec();
    codec.setConf(conf);
    return codec.createInputStream(
        new ProxyInputStream(in) {
          /** Hadoop reads only a block's body in bulk, and takes its early end for the file's. */
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            if (count < 0) {
              throw new IOException("it ends inside a block");
            }
            return count;
          }
        });
  }

  /**
   * The one file in an archive. The JDK cannot read what zip writes to a pipe, and this reader
   * checks no sum itself.
   */
  private static final class OnlyEntry extends ProxyInputStream {
    private final ZipArchiveInputStream zip;
    private final CRC32 sum = new CRC32();
    private final ZipEntry entry;

    OnlyEntry(ZipArchiveInputStream zip) throws IOException {
      super(zip);
      this.zip = zip;
      in = new CheckedInputStream(zip, sum);
      ZipEntry first = nextFile();
      if (first == null) {
        throw new IOException("it holds no file");
      }
      entry = first;
    }

    private @Nullable ZipEntry nextFile() throws IOException {
      ZipEntry next = zip.getNextEntry();
      while (next != null
          && (next.isDirectory() || next.getName().matches("__MACOSX/.*|(.*/)?[._][^/]*"))) {
        next = zip.getNextEntry();
      }
      return next;
    }

    @Override
    protected void afterRead(int count) throws IOException {
      ZipEntry second = count < 0 ? nextFile() : null;
      if (count < 0 && entry.getCrc() != sum.getValue()) {
        throw new IOException("its checksum is wrong");
      }
      if (second != null) {
        throw new DamagedFileException(
            "the archive holds a second file, "
                + Printable.quote(second.getName())
                + "; unpack it, and load the folder");
      }
    }
  }
}
