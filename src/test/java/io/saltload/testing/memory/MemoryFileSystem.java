package io.saltload.testing.memory;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** A cluster's files as {@code mem:}, which is the default file system of its configuration. */
public final class MemoryFileSystem extends FileSystem {
  private static final URI ROOT = URI.create("mem:///");

  /**
   * In a task: the folders that its job has named, for which alone a secure cluster would give it
   * tokens.
   */
  static final String READABLE_KEY = "fs.mem.readable";

  private static final String MOUNT_KEY = "fs.mem.mount";
  private static final long BLOCK_BYTES = 128 << 20;

  /** Weak on both sides, so that a cluster that a test has done with needs no closing. */
  private static final Map<String, WeakReference<MemoryFiles>> MOUNTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final AtomicInteger MOUNTED = new AtomicInteger();

  private @Nullable MemoryFiles files;
  private Path workingDirectory = new Path("mem:/user/test");

  /** The mount is named in the configuration, so that paths are the same in every cluster. */
  static void mount(Configuration conf, MemoryFiles files) {
    String mount = "files-" + MOUNTED.incrementAndGet();
    MOUNTS.put(mount, new WeakReference<>(files));
    conf.set(MOUNT_KEY, mount);
    conf.set("fs.mem.impl", MemoryFileSystem.class.getName());
    conf.setBoolean("fs.mem.impl.disable.cache", true);
    conf.set(FS_DEFAULT_NAME_KEY, ROOT.toString());
  }

  @Override
  public void initialize(URI uri, Configuration conf) {
    setConf(conf);
    files = requireNonNull(MOUNTS.get(conf.get(MOUNT_KEY))).get();
  }

  private MemoryFiles files() {
    return requireNonNull(files, "The cluster is gone");
  }

  private String absolute(Path path) {
    return makeQualified(path).toUri().getPath();
  }

  @Override
  public URI getUri() {
    return ROOT;
  }

  @Override
  public String getScheme() {
    return ROOT.getScheme();
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    String[] readable = getConf().getStrings(READABLE_KEY);
    if (readable != null
        && Arrays.stream(readable)
            .noneMatch(folder -> absolute(path).startsWith(absolute(new Path(folder))))) {
      throw new AssertionError("The task has no token for " + path);
    }
    MemoryFiles.Node file = files().get(absolute(path));
    if (file.isFolder) {
      throw new FileNotFoundException("Path is not a file: " + path);
    }
    return new FSDataInputStream(new Contents(file.bytes));
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return new FSDataOutputStream(files().create(absolute(path), overwrite), null);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress)
      throws IOException {
    return new FSDataOutputStream(
        files().append(absolute(path)), null, getFileStatus(path).getLen());
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return files().rename(absolute(from), absolute(to));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return files().delete(absolute(path), recursive);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    files().makeFolder(absolute(path));
    return true;
  }

  @Override
  public boolean exists(Path path) {
    return files().exists(absolute(path));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(absolute(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    String folder = absolute(path);
    List<FileStatus> found = new ArrayList<>();
    for (String child : files().get(folder).isFolder ? files().children(folder) : List.of(folder)) {
      found.add(status(child));
    }
    return found.toArray(FileStatus[]::new);
  }

  private FileStatus status(String path) throws IOException {
    MemoryFiles.Node node = files().get(path);
    return new FileStatus(
        node.bytes.length,
        node.isFolder,
        1,
        BLOCK_BYTES,
        node.modified,
        makeQualified(new Path(null, null, path)));
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    if (modified >= 0) {
      files().get(absolute(path)).modified = modified;
    }
  }

  @Override
  public Path getWorkingDirectory() {
    return workingDirectory;
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    workingDirectory = makeQualified(folder);
  }

  private static final class Contents extends FSInputStream {
    private final ByteBuffer bytes;

    Contents(byte[] bytes) {
      this.bytes = ByteBuffer.wrap(bytes);
    }

    @Override
    public int read() {
      return bytes.hasRemaining() ? Byte.toUnsignedInt(bytes.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int count = Math.min(length, bytes.remaining());
      bytes.get(into, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public int available() {
      return bytes.remaining();
    }

    @Override
    public void seek(long position) throws EOFException {
      if (position < 0 || position > bytes.limit()) {
        throw new EOFException("Cannot seek to " + position);
      }
      bytes.position((int) position);
    }

    @Override
    public long getPos() {
      return bytes.position();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }
  }
}
