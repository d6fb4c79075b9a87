package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.files.SourceFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Keeps the work folder, which holds table data past HBase's rights, to its owner and one group.
 */
public final class Privacy {
  /** Names a group whose members share the work folder. */
  public static final String GROUP = "saltload.work.group";

  private static final String USUAL_UMASK = "saltload.usual.umask";

  private Privacy() {}

  /**
   * Makes all that a command and its tasks create private. HDFS's client reads this only once, so
   * it comes first.
   */
  public static void setUmask(Configuration conf) {
    conf.setIfUnset(USUAL_UMASK, conf.get(FsPermission.UMASK_LABEL, "022"));
    conf.set(FsPermission.UMASK_LABEL, conf.getTrimmed(GROUP, "").isEmpty() ? "077" : "007");
  }

  /** Returns what a file outside the work folder gets. */
  public static FsPermission usualFor(Configuration conf) {
    return FsPermission.getFileDefault().applyUMask(new FsPermission(conf.get(USUAL_UMASK, "022")));
  }

  /** Makes a folder and its missing parents, each of them private. */
  static void create(FileSystem fs, Path folder, Configuration conf) throws IOException {
    if (!folder.isRoot() && !fs.exists(folder)) {
      create(fs, folder.getParent(), conf);
      fs.mkdirs(folder);
      restrict(fs, folder, conf, false);
    }
  }

  /**
   * Closes a folder that is open to others, and with {@code all} what lies in it. Only its owner
   * can.
   */
  static void restrict(FileSystem fs, Path path, Configuration conf, boolean all)
      throws IOException {
    String group = conf.getTrimmed(GROUP, "");
    try {
      FileStatus status = fs.getFileStatus(path);
      FsAction own = status.isDirectory() ? FsAction.ALL : FsAction.READ_WRITE;
      FsPermission wanted =
          new FsPermission(own, group.isEmpty() ? FsAction.NONE : own, FsAction.NONE);

      if (status.getPermission().toShort() == wanted.toShort()
          && (group.isEmpty() || group.equals(status.getGroup()))) {
        return;
      }
      if (!group.isEmpty()) {
        setGroup(fs, status, group);
      }
      fs.setPermission(path, wanted);
      // An object store keeps no rights, and would be walked each time.
      if (all
          && status.isDirectory()
          && fs.getFileStatus(path).getPermission().toShort() == wanted.toShort()) {
        for (FileStatus child : fs.listStatus(path)) {
          restrict(fs, child.getPath(), conf, true);
        }
      }
    } catch (FileNotFoundException | AccessControlException goneOrAnothers) {
      // What this user makes in another's folder is private all the same.
    }
  }

  private static void setGroup(FileSystem fs, FileStatus status, String group) throws IOException {
    try {
      fs.setOwner(status.getPath(), null, group);
    } catch (AccessControlException refused) {
      if (!status.getOwner().equals(UserGroupInformation.getCurrentUser().getShortUserName())) {
        throw refused;
      }
      throw badOptions(
          "Cannot give %s to the group %s, which %s names; choose one that you belong to",
          SourceFile.shown(status.getPath()), group, GROUP);
    }
  }
}
