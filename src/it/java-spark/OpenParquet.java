import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prints the schema and rows that Spark finds in a folder. */
public class OpenParquet {
  public static void main(String[] args) {
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      Dataset<Row> rows = spark.read().parquet(args[0]);
      System.out.println(rows.schema().catalogString());
      rows.orderBy("id").toJSON().collectAsList().forEach(System.out::println);
    }
  }
}
