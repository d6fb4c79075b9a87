package io.saltload.write.load;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Refusals;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.slf4j.LoggerFactory;

/**
 * Puts a load that was refused before it had a record in the ledger as failed, so that status shows
 * it.
 */
final class RefusedLoad {
  private static final int NAME_DIGITS = 8;
  private static final int MOST_REASONS = 10;

  private RefusedLoad() {}

  /** Does so if it can, as the refusal itself is what the user must see. */
  static void record(
      Cluster cluster,
      Ledgers ledgers,
      LoadOptions options,
      List<SourceFile> files,
      List<String> reasons) {
    try {
      Optional<TableDescriptor> table =
          options.dryRun ? Optional.empty() : cluster.table(options.table.name).find();
      if (table.isPresent() && TableLayout.storedIn(table.get()).isPresent()) {

        record(
            ledgers.of(options.table.name, TableLayout.idOf(table.get())),
            options,
            files,
            TableWork.isEncrypted(table.get())
                ? Refusals.UNQUOTED
                : reasons.stream().distinct().limit(MOST_REASONS).collect(joining("\n")));
      }
    } catch (IOException | SaltloadException unrecorded) {
      LoggerFactory.getLogger(RefusedLoad.class).warn("Cannot record the refusal", unrecorded);
    }
  }

  private static void record(
      Ledger ledger, LoadOptions options, List<SourceFile> files, String error) throws IOException {
    String input = options.shownInput();
    WriteRecord refused = new WriteRecord();
    refused.id = "refused-" + DigestUtils.sha256Hex(input).substring(0, NAME_DIGITS);
    refused.hash =
        DigestUtils.sha256Hex(
            refused.id + files.stream().map(SourceFile::fingerprint).collect(toList()));
    refused.kind = options.replace ? WriteKind.REPLACE : WriteKind.LOAD;
    refused.state = WriteState.FAILED;
    refused.error = error;
    refused.files = files.size();
    refused.firstFile = files.isEmpty() ? input : files.get(0).shownName();
    ledger.files().noteGiven(refused.hash, files);
    ledger.fileLists().store(refused.hash, files);
    ledger.begin(refused.id, ledger.generations(refused.id).size(), refused);
  }
}
