package io.saltload.write.upkeep;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** What status shows of a write only when asked for that one. */
public final class WriteDetails {
  /** As they were then. None for a write of an earlier release. */
  public final List<SourceFile> files;

  /** The bytes of its receipts, lists, rejects and saved cells, and of any HFiles that wait. */
  public final long workBytes;

  WriteDetails(Configuration conf, Ledger ledger, WriteRecord write) throws IOException {
    files = ledger.fileLists().of(write);
    long bytes = 0;
    for (Path folder :
        Stream.of(
                ledger.digestOf(write).map(WriteDigest::attempt),
                write.savedFolder(),
                write.rejectsFolder())
            .flatMap(Optional::stream)
            .collect(toList())) {
      FileSystem fs = folder.getFileSystem(conf);
      bytes += fs.exists(folder) ? fs.getContentSummary(folder).getLength() : 0;
    }
    workBytes = bytes;
  }
}
