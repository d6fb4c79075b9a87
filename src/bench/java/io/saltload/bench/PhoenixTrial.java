package io.saltload.bench;

import com.google.gson.JsonObject;
import io.saltload.SaltloadException;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.util.Tool;

/**
 * Phoenix's CsvBulkLoadTool, into a salted table. Phoenix is on the class path only in its suite.
 */
final class PhoenixTrial {
  private static final String TOOL = "org.apache.phoenix.mapreduce.CsvBulkLoadTool";
  private static final int CHECKED_ROWS = 50;

  private PhoenixTrial() {}

  static void requirePresent() {
    if (new Configuration(false).getClassByNameOrNull(TOOL) == null) {
      throw SaltloadException.badOptions(
          "Phoenix is not on the class path; run this suite with .ci/phoenix");
    }
  }

  /**
   * The tool builds and commits in one go, and proves nothing; the checks here are off the clock.
   */
  static JsonObject run(
      Configuration base, String table, Dataset data, String input, boolean singleCell)
      throws Exception {
    Configuration conf = PeerTrial.fairSettings(base);
    String quorum =
        conf.get(HConstants.ZOOKEEPER_QUORUM) + ":" + conf.get(HConstants.ZOOKEEPER_CLIENT_PORT);
    try (java.sql.Connection phoenix = DriverManager.getConnection("jdbc:phoenix:" + quorum);
        Statement sql = phoenix.createStatement()) {
      sql.execute(
          "CREATE IMMUTABLE TABLE "
              + table
              + data.names().stream()
                  .map(name -> "C_" + name + " VARCHAR")
                  .collect(Collectors.joining(", ", " (", ", "))
              + "CONSTRAINT PK PRIMARY KEY (C_time, C_sensor)) SALT_BUCKETS="
              + TableOptions.DEFAULT_REGIONS
              + ", IMMUTABLE_STORAGE_SCHEME="
              + (singleCell ? "SINGLE_CELL_ARRAY_WITH_OFFSETS" : "ONE_CELL_PER_COLUMN"));
      Tool tool = conf.getClassByName(TOOL).asSubclass(Tool.class).getConstructor().newInstance();
      double seconds =
          PeerTrial.timed(
              conf,
              tool,
              "--table",
              table,
              "--input",
              input,
              "--delimiter",
              "\t",
              "--zookeeper",
              quorum,
              "--output",
              conf.get("hadoop.tmp.dir") + "/phoenix");
      check(phoenix, table, data);
      JsonObject result = new JsonObject();
      result.addProperty("whole", seconds);
      return result;
    }
  }

  private static void check(java.sql.Connection phoenix, String table, Dataset data)
      throws SQLException, IOException {
    try (Statement sql = phoenix.createStatement();
        ResultSet count = sql.executeQuery("SELECT COUNT(*) FROM " + table)) {
      if (!count.next() || count.getLong(1) != data.rows) {
        throw new IOException(
            "Phoenix loaded " + count.getLong(1) + " rows instead of " + data.rows);
      }
    }
    try (PreparedStatement get =
        phoenix.prepareStatement("SELECT * FROM " + table + " WHERE C_time = ? AND C_sensor = ?")) {
      for (int row = 0; row < data.rows; row += data.rows / CHECKED_ROWS) {
        List<String> values = data.values(row);
        get.setString(1, values.get(0));
        get.setString(2, values.get(1));
        try (ResultSet found = get.executeQuery()) {
          boolean right = found.next();
          for (int i = 0; right && i < values.size(); i++) {
            right = values.get(i).equals(found.getString(i + 1));
          }
          if (!right) {
            throw new IOException("Phoenix holds other values than " + values);
          }
        }
      }
    }
  }
}
