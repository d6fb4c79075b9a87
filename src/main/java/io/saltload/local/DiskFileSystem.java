package io.saltload.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk, made fit to hold an HBase. Hadoop's own keeps checksum files, whose streams
 * cannot flush a write-ahead log; starts a process for every chmod; and makes a bulk load copy each
 * HFile twice.
 */
public final class DiskFileSystem extends LocalFileSystem {
  public DiskFileSystem() {
    super(new Raw());
    super.setWriteChecksum(false);
  }

  @Override
  public void setWriteChecksum(boolean ignored) {}

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return fs.open(path, bufferSize);
  }

  /** HBase renames instead of copying when two file systems give the same name here. */
  @Override
  public String getCanonicalServiceName() {
    return "local-disk";
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      String bits =
          permission.getUserAction().SYMBOL
              + permission.getGroupAction().SYMBOL
              + permission.getOtherAction().SYMBOL;
      Files.setPosixFilePermissions(
          pathToFile(path).toPath(), PosixFilePermissions.fromString(bits));
    }
  }
}
