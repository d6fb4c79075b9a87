package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.cli.report.ConsoleProgress;
import io.saltload.job.RunningJobs;
import java.io.BufferedWriter;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;

/** Runs a command line as a process. With {@code Main}, the only place that exits. */
public final class Program {
  /** Above the hook that closes file systems, which killing a job may need. */
  private static final int HOOK_PRIORITY = FileSystem.SHUTDOWN_HOOK_PRIORITY + 20;

  private Program() {}

  /** Runs a command line on the cluster that the configuration names. */
  public static void runOnCluster(String[] args) {
    run(args, Platform.CLUSTER);
  }

  /** Runs a command line and ends the process. */
  @SuppressWarnings(
      "SystemConsoleNull") // Hadoop's JDKs give null without a terminal; run.sh says itself.
  public static void run(String[] args, Platform platform) {
    Logging.quiet();
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    boolean terminal =
        Boolean.parseBoolean(
            System.getProperty("saltload.terminal", String.valueOf(System.console() != null)));
    // Oozie passes an empty argument as null.
    List<String> words =
        Arrays.stream(args).map(word -> Objects.toString(word, "")).collect(toList());
    org.apache.hadoop.util.ShutdownHookManager.get()
        .addShutdownHook(RunningJobs::killAll, HOOK_PRIORITY);
    Writer out = new BufferedWriter(new OutputStreamWriter(new Stdout(), UTF_8));
    Cli cli = new Cli(configuration(), platform, out, err, new ConsoleProgress(err, terminal));
    PrintStream systemErr = System.err;
    System.setErr(Logging.withoutTraces(systemErr));
    try {
      end(cli.run(words));
    } finally {
      System.setErr(systemErr);
    }
  }

  private static void end(Optional<SaltloadException> failure) {
    if (!Oozie.isAction()) {
      exit(failure);
    }
    // Oozie retries an exception but not an exit code.
    if (failure.isPresent() && Oozie.isWorthRetrying(failure.get())) {
      throw failure.get();
    }
    if (failure.isPresent()) {
      exit(failure);
    }
  }

  public static void exit(Optional<SaltloadException> failure) {
    System.exit(failure.map(cause -> cause.kind().exitCode()).orElse(0));
  }

  private static Configuration configuration() {
    // A JobConf brings in mapred-site.xml and yarn-site.xml, which say where jobs run.
    Configuration conf =
        HBaseConfiguration.addHbaseResources(new org.apache.hadoop.mapred.JobConf());
    String hbaseConf = System.getenv("HBASE_CONF_DIR");
    if (hbaseConf != null && !hbaseConf.isEmpty() && conf.getResource("hbase-site.xml") == null) {
      conf.addResource(new Path(new File(hbaseConf, "hbase-site.xml").toURI()));
    }
    Oozie.configure(conf);
    String tokens = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
    if (tokens != null) {
      conf.set(MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY, tokens);
    }
    return conf;
  }
}
