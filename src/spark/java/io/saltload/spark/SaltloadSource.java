package io.saltload.spark;

import static java.util.Objects.requireNonNull;

import io.saltload.SaltloadException;
import io.saltload.cli.FrameLoad;
import io.saltload.cli.FrameOptions;
import io.saltload.job.Failures;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * What Spark calls for the format {@code saltload}. Only these first interfaces of Spark's hand a
 * writer the whole DataFrame, and serve CREATE TABLE.
 */
public final class SaltloadSource
    implements DataSourceRegister,
        CreatableRelationProvider,
        RelationProvider,
        SchemaRelationProvider {
  /**
   * The view that holds a session's last result. A setting would put the records that it quotes in
   * the event log.
   */
  private static final String RESULT = "saltload_result";

  private static final Map<SaveMode, FrameLoad.Mode> MODES =
      Map.of(
          SaveMode.Append,
          FrameLoad.Mode.APPEND,
          SaveMode.Overwrite,
          FrameLoad.Mode.OVERWRITE,
          SaveMode.ErrorIfExists,
          FrameLoad.Mode.ERROR_IF_EXISTS,
          SaveMode.Ignore,
          FrameLoad.Mode.IGNORE);

  /** Creates the source, as Spark does. */
  public SaltloadSource() {}

  @Override
  public String shortName() {
    return "saltload";
  }

  @Override
  public BaseRelation createRelation(
      SQLContext sql,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> parameters,
      Dataset<Row> rows) {
    SparkSession spark = sql.sparkSession();
    Configuration conf = settingsOf(spark);
    SparkFrame frame = new SparkFrame(rows);
    new FrameLoad(
            new FrameOptions(optionsIn(parameters), conf), requireNonNull(MODES.get(mode)), frame)
        .run(
            new SparkRunner(frame, conf),
            new LoggedProgress(),
            json ->
                spark
                    .createDataset(List.of(json), Encoders.STRING())
                    .createOrReplaceTempView(RESULT));
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return sql;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }

  @Override
  public BaseRelation createRelation(
      SQLContext sql, scala.collection.immutable.Map<String, String> parameters) {
    return createRelation(sql, parameters, new StructType());
  }

  /** A schema without a column leaves them all to the table. */
  @Override
  public BaseRelation createRelation(
      SQLContext sql,
      scala.collection.immutable.Map<String, String> parameters,
      StructType schema) {
    Configuration conf = settingsOf(sql.sparkSession());
    Map<String, String> options = optionsIn(parameters);
    // Spark's catalog gives each of its tables a folder.
    options.remove("path");
    try {
      return new SaltedRelation(sql, conf, new FrameOptions(options, conf).ofRead(), schema);
    } catch (IOException | SaltloadException e) {
      throw Failures.explain(e);
    }
  }

  private static Map<String, String> optionsIn(
      scala.collection.immutable.Map<String, String> parameters) {
    Map<String, String> options = new TreeMap<>();
    // Spark's own map would give the names in lower case, which those of settings need not be.
    scala.collection.Iterator<Tuple2<String, String>> given =
        (parameters instanceof CaseInsensitiveMap
                ? ((CaseInsensitiveMap<String>) parameters).originalMap()
                : parameters)
            .iterator();
    while (given.hasNext()) {
      Tuple2<String, String> option = given.next();
      if (option._2() != null) {
        options.put(option._1(), option._2());
      }
    }
    return options;
  }

  /**
   * Returns the session's Hadoop settings, over an hbase-site.xml from --files, HBASE_CONF_DIR or
   * the class path.
   */
  private static Configuration settingsOf(SparkSession spark) {
    Configuration conf = spark.sessionState().newHadoopConf();
    conf.setClassLoader(SaltloadSource.class.getClassLoader());
    HBaseConfiguration.addHbaseResources(conf);
    Stream.of(SparkFiles.getRootDirectory(), System.getenv("HBASE_CONF_DIR"))
        .filter(Objects::nonNull)
        .map(folder -> new File(folder, "hbase-site.xml"))
        .filter(File::isFile)
        .findFirst()
        .ifPresent(site -> conf.addResource(new Path(site.toURI())));
    return conf;
  }
}
