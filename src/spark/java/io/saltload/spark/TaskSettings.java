package io.saltload.spark;

import io.saltload.job.Codecs;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.api.java.JavaSparkContext;

/** The driver's settings and tokens, on their way to a task. */
final class TaskSettings implements Serializable {
  private static final long serialVersionUID = 1;

  private final HashMap<String, String> values = new HashMap<>();
  private final byte[] tokens;

  /**
   * Under Kerberos, obtains tokens for HBase and for the file systems of these folders, unless the
   * driver runs on tokens itself.
   */
  TaskSettings(JavaSparkContext spark, Configuration conf, List<Path> folders) throws IOException {
    conf.forEach(setting -> values.put(setting.getKey(), setting.getValue()));
    tokens =
        WritableUtils.toByteArray(
            spark.isLocal() || !UserGroupInformation.isSecurityEnabled()
                ? new Credentials()
                : tokensFor(conf, folders));
  }

  private static Credentials tokensFor(Configuration conf, List<Path> folders) throws IOException {
    // HBase hands its token only to a job, which need never run.
    org.apache.hadoop.mapreduce.Job holder = org.apache.hadoop.mapreduce.Job.getInstance(conf);
    TableMapReduceUtil.initCredentials(holder);
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    for (Path folder : folders) {
      folder
          .getFileSystem(conf)
          .addDelegationTokens(user.getShortUserName(), holder.getCredentials());
    }
    // Those that the driver runs on are Spark's to hand out and to replace.
    Credentials obtained = new Credentials();
    holder.getCredentials().getAllTokens().stream()
        .filter(token -> !user.getTokens().contains(token))
        .forEach(token -> obtained.addToken(token.getService(), token));
    return obtained;
  }

  /** Gives the executor's user the tokens, and returns the settings. */
  Configuration open() throws IOException {
    Credentials credentials = new Credentials();
    credentials.readFields(new DataInputStream(new ByteArrayInputStream(tokens)));
    UserGroupInformation.getCurrentUser().addCredentials(credentials);
    Configuration conf = new Configuration(false);
    conf.setClassLoader(TaskSettings.class.getClassLoader());
    values.forEach(conf::set);
    Codecs.activate(conf);
    return conf;
  }
}
