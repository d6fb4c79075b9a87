package io.saltload.spark;

import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Failures;
import io.saltload.job.HBaseCluster;
import io.saltload.write.IdValues;
import io.saltload.write.UpkeepOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.PrunedFilteredScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table as Spark SQL reads it, with a partition for each region that may hold a query's rows. */
final class SaltedRelation extends BaseRelation implements PrunedFilteredScan {
  private final SQLContext sql;
  private final Configuration conf;
  private final UpkeepOptions options;
  private final int idColumns;

  /** The only ids that the options leave; none for any. */
  private final List<List<String>> statedIds;

  private final Map<String, TableColumn> columns = new LinkedHashMap<>();
  private final StructType schema;

  /** How many columns the table is known to have. */
  private final int known;

  SaltedRelation(SQLContext sql, Configuration conf, UpkeepOptions options, StructType stated)
      throws IOException {
    this.sql = sql;
    this.conf = conf;
    this.options = options;
    try (HBaseCluster cluster = HBaseCluster.connect(conf);
        SaltedRows rows = open(cluster)) {
      idColumns = rows.layout().keys().idColumns().size();
      statedIds =
          IdValues.asIds(options.idValues, options.where, rows.layout(), options.table.name);
      TableSchema found = new TableSchema(cluster, options.table.name, rows);
      known = found.columns.size();
      (stated.isEmpty()
              ? found.columns.stream()
              : Arrays.stream(stated.fields()).map(found::resolve))
          .forEach(column -> columns.put(column.name, column));
    }
    schema =
        stated.isEmpty()
            ? new StructType(
                columns.values().stream()
                    .map(column -> DataTypes.createStructField(column.name, column.type, true))
                    .toArray(StructField[]::new))
            : stated;
  }

  private SaltedRows open(HBaseCluster cluster) throws IOException {
    return SaltedRows.open(
        cluster.connection, options.table.name.getNameAsString(), options.table.buckets);
  }

  @Override
  public SQLContext sqlContext() {
    return sql;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  /** The rows are in Spark's own form already, which keeps times and bytes as they are. */
  @Override
  public boolean needConversion() {
    return false;
  }

  @SuppressWarnings("unchecked") // So Spark asks of a relation that needs no conversion.
  @Override
  public RDD<Row> buildScan(String[] names, Filter[] filters) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(sql.sparkContext());
    List<TableColumn> wanted = Arrays.stream(names).map(columns::get).collect(toList());
    KeyBounds bounds = KeyBounds.of(filters, columns::get);
    if (bounds.isEmpty() || !bounds.window.overlaps(options.window)) {
      return spark.<Row>emptyRDD().rdd();
    }
    ScanQuery query = queryOf(bounds, wanted);
    try (HBaseCluster cluster = HBaseCluster.connect(conf);
        SaltedRows rows = open(cluster)) {
      List<String> parts =
          rows.parts(query).stream()
              .map(part -> query.within(part).uncached().toString())
              .collect(toList());
      return (RDD<Row>)
          (RDD<?>)
              spark
                  .parallelize(parts, Math.max(1, parts.size()))
                  .flatMap(
                      new PartReader(
                          new TaskSettings(spark, conf, List.of()), options.table, wanted))
                  .rdd();
    } catch (IOException | SaltloadException e) {
      throw Failures.explain(e);
    }
  }

  private ScanQuery queryOf(KeyBounds bounds, List<TableColumn> wanted) {
    TimeWindow window = bounds.window.intersect(options.window);
    ScanQuery query =
        ScanQuery.all()
            .from(Instant.ofEpochMilli(window.from()))
            .to(Instant.ofEpochMilli(window.to()));
    for (List<String> id : statedIds.isEmpty() ? bounds.ids(idColumns) : statedIds) {
      query = query.id(id.toArray(String[]::new));
    }
    // A filter costs the servers more than it saves where all columns are wanted.
    return wanted.size() >= known
        ? query
        : query.needing(
            wanted.stream().flatMap(column -> Stream.ofNullable(column.cell)).collect(toList()));
  }

  /** Names the table in a plan. */
  @Override
  public String toString() {
    return "saltload " + options.table.name;
  }
}
