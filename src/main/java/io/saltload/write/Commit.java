package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.files.SourceFile;
import io.saltload.job.HBaseCluster;
import io.saltload.job.HFileCells;
import io.saltload.job.Progress;
import io.saltload.job.Settings;
import io.saltload.write.options.LoadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;

/**
 * Makes a build's rows visible. Neither way is atomic or trusted: only verification says it is
 * done.
 */
final class Commit {
  /** Enough to keep every region server busy, and few enough to show progress. */
  private static final int FILES_PER_CALL = 500;

  private static final String PATIENCE_KEY = "saltload.commit.timeout.seconds";
  private static final long DEFAULT_PATIENCE_SECONDS = 6 * 3600;

  private Commit() {}

  /** Returns the files that the bulk loader says that it took. */
  static Set<Path> run(
      HBaseCluster cluster,
      TableName table,
      LoadOptions.Mode mode,
      List<Path> files,
      Progress progress)
      throws IOException {
    Set<Path> taken = new HashSet<>();
    for (int done = 0; done < files.size(); ) {
      int next =
          Math.min(files.size(), done + (mode == LoadOptions.Mode.BULK ? FILES_PER_CALL : 1));
      if (mode == LoadOptions.Mode.BULK) {
        bulkLoad(cluster.conf, table, files.subList(done, next))
            .forEach(item -> taken.add(item.getFilePath()));
      } else {
        replay(cluster, table, files.get(done));
      }
      done = next;
      progress.advanced(done / (double) files.size());
    }
    return taken;
  }

  private static Set<BulkLoadHFiles.LoadQueueItem> bulkLoad(
      Configuration base, TableName table, List<Path> files) throws IOException {
    Configuration conf = new Configuration(base);
    // After a merge, or with many reducers for one region, the stock limit of 32 would refuse a
    // good build.
    conf.setInt(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, Integer.MAX_VALUE);
    // A server that copies a file answers late, and the call would be sent again beside the copy.
    int patience =
        (int)
            Math.min(
                Integer.MAX_VALUE, 1000 * conf.getLong(PATIENCE_KEY, DEFAULT_PATIENCE_SECONDS));
    conf.setInt(HConstants.HBASE_RPC_TIMEOUT_KEY, patience);
    conf.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, patience);
    // The calls wait on region servers, not on this machine's cores.
    Settings.prefer(conf, "hbase.loadincremental.threads.max", 32);
    Map<byte[], List<Path>> byFamily = new TreeMap<>(Arrays::compareUnsigned);
    files.forEach(
        file ->
            byFamily
                .computeIfAbsent(
                    file.getParent().getName().getBytes(UTF_8), family -> new ArrayList<>())
                .add(file));
    try {
      // With a map, unlike a folder, a table that has vanished is an error and is not created.
      return BulkLoadHFiles.create(conf).bulkLoad(table, byFamily).keySet();
    } catch (IOException e) {
      throw new IOException(
          "HBase did not take the HFiles in "
              + SourceFile.shown(files.get(0).getParent().getParent())
              + ", which its region servers must be able to read and move",
          e);
    }
  }

  private static void replay(HBaseCluster cluster, TableName table, Path file) throws IOException {
    try (HFileCells cells = new HFileCells(cluster.conf, file);
        BufferedMutator puts = cluster.connection.getBufferedMutator(table)) {
      for (boolean more = cells.next(); more; ) {
        Put put = new Put(CellUtil.cloneRow(cells.cell()));
        do {
          put.add(cells.copy());
          more = cells.next();
        } while (more && CellUtil.matchingRows(cells.cell(), put.getRow()));
        puts.mutate(put);
      }
    }
  }
}
