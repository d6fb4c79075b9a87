package io.saltload.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;

class LocalRunnerTest {
  private final JobConf base = new JobConf();

  /** In MiB, for a job whose share of the heap affords 60. */
  private int sortBufferFor(long emittedMib) {
    JobConf job = new JobConf(base);
    job.setInt(MRJobConfig.IO_SORT_MB, 60);
    LocalRunner.fitSortBuffers(base, job, emittedMib << 20);
    return job.getInt(MRJobConfig.IO_SORT_MB, 0);
  }

  @Test
  void sortBuffersShrinkToTheOutputAndNeverGrow() {
    assertThat(sortBufferFor(0)).isEqualTo(16);
    assertThat(sortBufferFor(40)).isEqualTo(40);
    assertThat(sortBufferFor(5000)).isEqualTo(60);
  }

  @Test
  void theUsersSortBufferStays() {
    base.setInt(MRJobConfig.IO_SORT_MB, 60);
    assertThat(sortBufferFor(0)).isEqualTo(60);
  }

  @Test
  void aClustersSortBufferStays() {
    base.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
    assertThat(sortBufferFor(0)).isEqualTo(60);
  }
}
