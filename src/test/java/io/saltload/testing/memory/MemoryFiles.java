package io.saltload.testing.memory;

import static java.util.stream.Collectors.toList;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;

/** One cluster's files and folders by absolute path, with the rules of HDFS. */
final class MemoryFiles {
  /** A file or a folder. */
  static final class Node {
    final boolean isFolder;
    volatile byte[] bytes = {};
    volatile long modified;

    Node(boolean isFolder, long modified) {
      this.isFolder = isFolder;
      this.modified = modified;
    }
  }

  private final MemoryCluster cluster;
  private final NavigableMap<String, Node> nodes =
      new ConcurrentSkipListMap<>(Map.of("/", new Node(true, MemoryCluster.START)));

  MemoryFiles(MemoryCluster cluster) {
    this.cluster = cluster;
  }

  boolean exists(String path) {
    return nodes.containsKey(path);
  }

  Node get(String path) throws FileNotFoundException {
    Node node = nodes.get(path);
    if (node == null) {
      throw new FileNotFoundException("File does not exist: " + path);
    }
    return node;
  }

  List<String> children(String folder) {
    return below(folder).keySet().stream()
        .filter(path -> parent(path).equals(folder))
        .collect(toList());
  }

  void makeFolder(String path) throws IOException {
    if (!exists(path)) {
      makeFolder(parent(path));
      add(path, new Node(true, cluster.now()));
    } else if (!get(path).isFolder) {
      throw new ParentNotDirectoryException(path + " is not a directory");
    }
  }

  /** A new file is empty until it is closed. */
  OutputStream create(String path, boolean overwrite) throws IOException {
    if (exists(path) && (!overwrite || get(path).isFolder)) {
      throw new FileAlreadyExistsException(path);
    }
    makeFolder(parent(path));
    add(path, new Node(false, cluster.now()));
    return append(path);
  }

  OutputStream append(String path) throws IOException {
    Node file = get(path);
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          private boolean closed;

          @Override
          public void close() throws IOException {
            if (!closed) {
              closed = true;
              cluster.effects.run(
                  "write " + path,
                  () -> {
                    file.bytes = toByteArray();
                    file.modified = cluster.tick();
                  });
            }
          }
        };
    out.writeBytes(file.bytes);
    return out;
  }

  boolean rename(String from, String to) throws IOException {
    String target =
        exists(to) && get(to).isFolder ? join(to, from.substring(from.lastIndexOf('/') + 1)) : to;
    if (!exists(from)
        || exists(target)
        || target.startsWith(from + "/")
        || !exists(parent(target))
        || !get(parent(target)).isFolder) {
      return false;
    }
    cluster.effects.run(
        "rename " + from + " " + target,
        () -> {
          add(target, get(from));
          moveContents(from, target);
        });
    return true;
  }

  /** Moves what a task has left in its folder, if anything, up into its job's output. */
  void commit(String folder) throws IOException {
    if (exists(folder)) {
      cluster.effects.run("commit " + parent(folder), () -> moveContents(folder, parent(folder)));
    }
  }

  boolean delete(String path, boolean recursive) throws IOException {
    if (!exists(path) || path.equals("/")) {
      return false;
    }
    if (!recursive && !below(path).isEmpty()) {
      throw new PathIsNotEmptyDirectoryException(path);
    }
    cluster.effects.run("remove " + path, () -> remove(path));
    return true;
  }

  void remove(String path) throws IOException {
    below(path).clear();
    if (nodes.remove(path) != null) {
      get(parent(path)).modified = cluster.now();
    }
  }

  private void moveContents(String from, String to) throws IOException {
    new TreeMap<>(below(from))
        .forEach((path, node) -> nodes.put(join(to, path.substring(from.length() + 1)), node));
    remove(from);
  }

  private void add(String path, Node node) throws IOException {
    get(parent(path)).modified = cluster.now();
    nodes.put(path, node);
  }

  private NavigableMap<String, Node> below(String folder) {
    String prefix = join(folder, "");
    return nodes.subMap(prefix, false, prefix + Character.MAX_VALUE, false);
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  private static String join(String folder, String name) {
    return folder.equals("/") ? folder + name : folder + "/" + name;
  }
}
