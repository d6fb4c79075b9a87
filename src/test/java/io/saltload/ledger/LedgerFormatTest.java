package io.saltload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Records are stored by the names of their fields, so renaming one would change the format. */
class LedgerFormatTest {
  private static final String RECORD =
      ("{'format':3,'id':'daily','hash':'h','kind':'REPLACE','table':'t','timestamp':7,'state':'FAILED','error':'e','undone':true,'cleaned':true,"
           + "'clears':{'window':{'from':1,'to':2},'ids':[['a','b']]},'clearsCells':true,'withdraws':true,'feed':'f','user':'u','host':'h','undoes':3,'span':{'from':4,'to':5},'inputTimes':{'from':3,'to':6},'isRetention':true,'hasFinerTimes':true,'files':1,'firstFile':'f',"
           + "'range':{'from':0,'to':9},'lateFiles':'l','types':'v=int','allowed':'RAW_FILES','typesBefore':'',"
           + "'counts':{'read':1,'loaded':2,'duplicates':3,'rejected':4,'outsideWindow':5,'otherWindows':6,'known':9,'recounted':10,'recountedRejects':11,'conflicts':7,'ambiguousTimes':8,'rejectReasons':{'time':4}},"
           + "'rejects':'/r','removed':8,'restored':9,'commits':['mem:/c'],"
           + "'savings':{'at':10,'overwritten':11,'removed':2,'widened':3,'uri':'mem:/s','cells':12,'indexChecksum':13},'settledAt':14,'fromFirstRelease':true,'hashedNoFile':true}")
          .replace('\'', '"');

  private final MemoryCluster cluster = new MemoryCluster();
  private final Ledger ledger = new Ledgers(cluster).of(TableName.valueOf("t"), "id");
  private final byte[] row = Bytes.toBytes("id/daily/000001");

  private void store(String record) throws IOException {
    ledger.now();
    cluster
        .table("saltload_ledger")
        .send(
            List.of(
                new Put(row)
                    .addColumn(LedgerTable.FAMILY, LedgerTable.RECORD, Bytes.toBytes(record))));
  }

  @Test
  void aRecordIsStoredAsItWasRead() throws IOException {
    store(RECORD);
    ledger.changeIf(ledger.require("daily"), any -> true, record -> record.removed++);
    assertThat(cluster.table("saltload_ledger").get(List.of(new Get(row))).get(0).value())
        .asString(UTF_8)
        .isEqualTo(RECORD.replace("\"removed\":8", "\"removed\":9"));
  }

  @Test
  void aLaterFormatIsRefused() throws IOException {
    store(RECORD.replace("\"format\":3", "\"format\":4"));
    assertThatThrownBy(ledger::history).hasMessageContaining("upgrade Saltload");
  }
}
