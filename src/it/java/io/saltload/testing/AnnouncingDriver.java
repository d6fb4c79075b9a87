package io.saltload.testing;

import io.saltload.job.Progress;
import java.util.List;
import org.apache.hadoop.hbase.HBaseConfiguration;

/** A driver that prints each moment of its load, so that a test can kill it at one. */
public final class AnnouncingDriver {
  private AnnouncingDriver() {}

  public static void main(String[] args) {
    Run run =
        Run.inProcess(
            HBaseConfiguration.create(),
            new Progress() {
              @Override
              public void started(String step) {
                System.out.println("before " + step);
              }

              @Override
              public void finished(String step) {
                System.out.println("after " + step);
              }
            },
            List.of(args));
    System.exit(run.exit);
  }
}
