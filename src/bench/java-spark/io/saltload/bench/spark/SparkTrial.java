package io.saltload.bench.spark;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes a DataFrame of Parquet files, and prints a line of JSON. */
public final class SparkTrial {
  private SparkTrial() {}

  /** Takes plain, build or whole; the table; a work folder; and the folders of the input. */
  public static void main(String[] args) throws IOException {
    String result;
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.sparkContext().setLogLevel("OFF");
      Dataset<Row> rows = spark.read().parquet(Arrays.copyOfRange(args, 3, args.length));
      if (args[0].equals("plain")) {
        long start = System.nanoTime();
        SortedCells.write(rows, TableName.valueOf(args[1]), args[2]);
        result = "{\"seconds\":{\"build\":" + (System.nanoTime() - start) / 1e9 + "}}";
      } else {
        rows.write()
            .format("saltload")
            .mode("append")
            .option("table", args[1])
            .option("time", "time")
            .option("work-dir", args[2])
            .option("dry-run", args[0].equals("build"))
            .save();
        result = spark.table("saltload_result").first().getString(0);
      }
    }
    System.out.println(result);
  }
}
