package io.saltload.job.hfile;

import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;

/** How a family's HFiles are laid out, in a form that travels to tasks. */
public final class FamilyFormat {
  /**
   * Settings by which a job overrides a family, or places its files. Only HBase's writer follows
   * them.
   */
  private static final String OVERRIDES =
      "^hbase\\.(mapreduce\\.hfileoutputformat\\.(compression|datablock\\.encoding)$|hstore\\.storagepolicy)";

  final byte[] name;
  final Compression.Algorithm compression;
  final boolean isFastDiff;
  final boolean hasBloom;
  final int blockBytes;

  private FamilyFormat(ColumnFamilyDescriptor family) {
    name = family.getName();
    compression = family.getCompressionType();
    isFastDiff = family.getDataBlockEncoding() == DataBlockEncoding.FAST_DIFF;
    hasBloom = family.getBloomFilterType() == BloomType.ROW;
    blockBytes = family.getBlocksize();
  }

  /** Returns a family's format, if {@link RowwiseHFile} can write it. */
  public static Optional<FamilyFormat> of(ColumnFamilyDescriptor family, Configuration conf) {
    return Set.of(DataBlockEncoding.NONE, DataBlockEncoding.FAST_DIFF)
                .contains(family.getDataBlockEncoding())
            && Set.of(BloomType.NONE, BloomType.ROW).contains(family.getBloomFilterType())
            && conf.getValByRegex(OVERRIDES).isEmpty()
        ? Optional.of(new FamilyFormat(family))
        : Optional.empty();
  }
}
