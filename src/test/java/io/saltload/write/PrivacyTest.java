package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivacyTest {
  @TempDir File folder;

  private String rightsOf(String path) throws IOException {
    return PosixFilePermissions.toString(
        Files.getPosixFilePermissions(new File(folder, path).toPath()));
  }

  private WorkDir open(String root, Configuration conf) throws IOException {
    return new WorkDir(conf, new File(folder, root).toString(), TableName.valueOf("t"));
  }

  @Test
  void newFoldersArePrivateAndOlderOnesAreTightened() throws IOException {
    Sample.write(folder, "own/t/load/saved-1/0", "cells");
    for (String path : List.of("own", "own/t", "own/t/load")) {
      Files.setPosixFilePermissions(
          new File(folder, path).toPath(), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    open("own", LocalBuild.conf());
    open("new/work", LocalBuild.conf()).newAttempt("load");
    for (String path : List.of("own/t", "own/t/load", "new", "new/work", "new/work/t")) {
      assertThat(rightsOf(path)).as(path).isEqualTo("rwx------");
    }
    assertThat(rightsOf("own")).isEqualTo("rwxr-xr-x");
  }
}
