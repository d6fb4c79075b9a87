package io.saltload.stored;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.TreeSet;
import org.apache.commons.io.FileUtils;

/** An input or a work file as plain data. A load's id depends on its inputs' sizes and dates. */
final class StoredFile {
  private String path;
  private long modified;
  private String base64;

  static List<StoredFile> readAll(Path folder) throws IOException {
    List<StoredFile> found = new ArrayList<>();
    for (File file : new TreeSet<>(FileUtils.listFiles(folder.toFile(), null, true))) {
      StoredFile stored = new StoredFile();
      stored.path = folder.relativize(file.toPath()).toString();
      stored.modified = file.lastModified();
      stored.base64 = Base64.getEncoder().encodeToString(Files.readAllBytes(file.toPath()));
      found.add(stored);
    }
    return found;
  }

  void restore(Path folder) throws IOException {
    Path file = folder.resolve(path);
    FileUtils.writeByteArrayToFile(file.toFile(), Base64.getDecoder().decode(base64));
    Files.setLastModifiedTime(file, FileTime.fromMillis(modified));
  }
}
