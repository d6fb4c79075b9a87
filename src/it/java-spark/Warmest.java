import io.saltload.mapreduce.SaltedTableInputFormat;
import io.saltload.table.*;
import io.saltload.table.RowQuery;
import io.saltload.table.TableRow;
import java.time.Instant;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.io.Text;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Prints each sensor's highest temperature, from an RDD of the InputFormat. */
public class Warmest {
  public static void main(String[] args) {
    Configuration conf = HBaseConfiguration.create();
    RowQuery query = RowQuery.all().from(Instant.parse(args[1])).columns("celsius");
    SaltedTableInputFormat.configure(conf, args[0], query);
    try (JavaSparkContext spark = new JavaSparkContext()) {
      spark
          .newAPIHadoopRDD(conf, SaltedTableInputFormat.class, Text.class, TableRow.class)
          .values()
          .mapToPair(row -> new Tuple2<>(row.id().get(0), row.asDouble("celsius").orElseThrow()))
          .reduceByKey(Math::max)
          .collect()
          .forEach(System.out::println);
    }
  }
}
