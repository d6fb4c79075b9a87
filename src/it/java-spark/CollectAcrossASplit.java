import io.saltload.mapreduce.SaltedTableInputFormat;
import io.saltload.table.RowQuery;
import io.saltload.table.TableRow;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.Text;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Splits a table's region once Spark has its partitions, and brings whole rows to the driver. */
public class CollectAcrossASplit {
  public static void main(String[] args) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    SaltedTableInputFormat.configure(conf, args[0], RowQuery.all());
    try (JavaSparkContext spark = new JavaSparkContext();
        Connection hbase = ConnectionFactory.createConnection(conf);
        Admin admin = hbase.getAdmin()) {
      JavaRDD<TableRow> rows =
          spark
              .newAPIHadoopRDD(conf, SaltedTableInputFormat.class, Text.class, TableRow.class)
              .values();
      // Spark keeps the partitions that it has once been asked for.
      rows.partitions();
      byte[] region = admin.getRegions(TableName.valueOf(args[0])).get(0).getRegionName();
      admin.splitRegionAsync(region, Bytes.toBytes(args[1])).get();
      for (TableRow row : rows.collect()) {
        System.out.println(row.id().get(0) + "=" + row.text("v").orElseThrow());
      }
    }
  }
}
