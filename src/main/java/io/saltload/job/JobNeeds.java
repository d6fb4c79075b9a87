package io.saltload.job;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * What a runner must give a job's tasks beyond their specs. It asks in the driver only, so the
 * answers may come from {@code transient} fields, which do not travel.
 */
public interface JobNeeds {
  /** Returns the table whose HFiles the tasks read or write, for which they need its codecs. */
  default Optional<TableDescriptor> hfilesOf() {
    return Optional.empty();
  }

  /** Returns the folders that the tasks read, for whose file systems they need tokens. */
  default List<Path> foldersRead() {
    return List.of();
  }
}
