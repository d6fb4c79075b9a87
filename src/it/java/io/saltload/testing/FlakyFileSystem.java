package io.saltload.testing;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The local disk as {@code flaky:}. A file named _fail beside the input makes one mapper fail as it
 * closes that input.
 */
public final class FlakyFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("flaky:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    boolean inMapper =
        Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith("SaltingMapper"));
    FSDataInputStream in = super.open(path, bufferSize);
    return inMapper && new File(pathToFile(path).getParentFile(), "_fail").delete()
        ? new Failing(in)
        : in;
  }

  /** Fails late, when the task has already kept its rejects. */
  public static final class Failing extends FSDataInputStream {
    Failing(FSDataInputStream in) {
      super(in);
    }

    @Override
    public void close() throws IOException {
      super.close();
      throw new IOException("Injected disk failure");
    }
  }
}
