package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.job.Codecs;
import io.saltload.write.WorkDir;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/** Refuses, before anything changes, a set-up in which a commit would fail or do harm. */
public final class Preflight {
  private final Configuration conf;
  private final LoadOptions options;
  private final List<ColumnFamilyDescriptor> families;

  public Preflight(Configuration conf, LoadOptions options, TargetTable target) {
    this.conf = conf;
    this.options = options;
    families =
        target.families.stream()
            .sorted()
            .map(name -> target.descriptor.getColumnFamily(name.getBytes(UTF_8)))
            .collect(toList());
  }

  /** Returns the stated mode, or else Puts where HFiles would not be encrypted or replicated. */
  public LoadOptions.Mode mode() {
    return options.mode != null
        ? options.mode
        : first(family -> family.getEncryptionType() != null || replicatesOnlyPuts(family))
                .isPresent()
            ? LoadOptions.Mode.PUT
            : LoadOptions.Mode.BULK;
  }

  /** Returns the warnings, if nothing is refused. */
  public List<String> check(WorkDir work) throws IOException {
    families.forEach(family -> Codecs.require(conf, family));
    if (mode() == LoadOptions.Mode.PUT) {
      return List.of();
    }
    Optional<String> encrypted = first(family -> family.getEncryptionType() != null);
    if (encrypted.isPresent()) {
      throw badOptions(
          "Family %s is encrypted, but HFiles built outside HBase are not; pass --mode put",
          encrypted.get());
    }
    work.requireHBasesEncryptionZone();
    Optional<String> replicated = first(this::replicatesOnlyPuts);
    if (replicated.isEmpty()) {
      return List.of();
    }
    String fact =
        "Family "
            + replicated.get()
            + " is replicated, but "
            + HConstants.REPLICATION_BULKLOAD_ENABLE_KEY
            + " is not set in this hbase-site.xml, so ";
    if (options.replace) {
      throw badOptions(
          "%sthe peers would get the deletes of --replace without its rows; pass --mode put", fact);
    }
    return List.of(fact + "with --mode bulk the peers will not get these rows");
  }

  /** Returns whether rows that an earlier attempt may have committed as HFiles must be put too. */
  public boolean mustReplay() {
    return mode() == LoadOptions.Mode.PUT && first(this::replicatesOnlyPuts).isPresent();
  }

  private boolean replicatesOnlyPuts(ColumnFamilyDescriptor family) {
    return family.getScope() != HConstants.REPLICATION_SCOPE_LOCAL
        && !conf.getBoolean(
            HConstants.REPLICATION_BULKLOAD_ENABLE_KEY,
            HConstants.REPLICATION_BULKLOAD_ENABLE_DEFAULT);
  }

  private Optional<String> first(Predicate<ColumnFamilyDescriptor> test) {
    return families.stream().filter(test).map(ColumnFamilyDescriptor::getNameAsString).findFirst();
  }
}
