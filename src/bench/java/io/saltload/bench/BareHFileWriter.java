package io.saltload.bench;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;

/** HBase's own writer of one file, with no job around it. */
final class BareHFileWriter implements Closeable {
  private final StoreFileWriter writer;

  BareHFileWriter(Configuration conf, ColumnFamilyDescriptor family, Path folder)
      throws IOException {
    writer =
        new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, folder.getFileSystem(conf))
            .withOutputDir(folder)
            .withBloomType(family.getBloomFilterType())
            .withFileContext(
                new HFileContextBuilder()
                    .withCompression(family.getCompressionType())
                    .withDataBlockEncoding(family.getDataBlockEncoding())
                    .withBlockSize(family.getBlocksize())
                    .withIncludesTags(true)
                    .build())
            .build();
  }

  void append(Cell cell) throws IOException {
    writer.append(cell);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
