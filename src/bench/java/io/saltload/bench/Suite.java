package io.saltload.bench;

import com.google.gson.JsonObject;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.CellFormat;
import io.saltload.write.TableOptions;
import java.io.File;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * The sets of measurements. Each prepares its input once, and gives a round that can be repeated.
 */
enum Suite {
  /** The build and the whole load, beside ImportTsv. */
  LOAD {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = ordered(rows);
      File own = rig.write(data, Dataset.Keys.NONE);
      File salted = rig.write(data, Dataset.Keys.SALTED);
      return figures -> {
        String table = rig.table();
        JsonObject peer = rig.trial(Trial.Kind.IMPORTTSV_WHOLE, data, table, salted);
        rig.requireValues(data, table);
        figures.seconds("importtsv.build", peer, "untilBuilt");
        figures.seconds("importtsv.whole", peer, "whole");
        figures.megabytes.put("text", FileUtils.sizeOfDirectory(own) / 1_000_000);
        figures.megabytes.put("importtsv", rig.drop(table));
        figures.seconds(
            "saltload.build", rig.saltload(data, own, rig.table(), "--dry-run"), "whole");
        table = rig.table();
        figures.seconds(
            "saltload.importtsv.build", rig.importTsv(data, salted, table, false), "whole");
        figures.seconds(
            "saltload.importtsv.whole", rig.importTsv(data, salted, table, true), "whole");
        rig.drop(table);
        for (String proof : List.of("full", "files")) {
          table = rig.table();
          JsonObject load = rig.saltload(data, own, table, "--verify", proof);
          figures.seconds("saltload." + proof, load, "whole");
          figures.seconds(
              "saltload." + proof + ".proof", load, proof.equals("full") ? "verify" : "inspect");
          figures.megabytes.put("receipts", rig.receiptBytes(table) / 1_000_000);
          figures.megabytes.put("saltload", rig.drop(table));
        }
      };
    }
  },

  /** The build on awkward input, or on the most common kinds beside another checkout's. */
  SHAPES {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Map<Dataset.Shape, File> inputs = new EnumMap<>(Dataset.Shape.class);
      for (Dataset.Shape shape :
          rig.hasOtherCheckout()
              ? BESIDE_ANOTHER
              : EnumSet.complementOf(
                  EnumSet.of(Dataset.Shape.ORDERED, Dataset.Shape.FLEET, Dataset.Shape.LANDING))) {
        inputs.put(shape, rig.write(new Dataset(shape, rows, 0), Dataset.Keys.NONE));
      }
      String table = rig.table();
      return figures -> {
        for (Map.Entry<Dataset.Shape, File> input : inputs.entrySet()) {
          Dataset data = new Dataset(input.getKey(), rows, 0);
          String name = data.shape.name().toLowerCase(Locale.ROOT);
          figures.load(name, rig.saltload(data, input.getValue(), table, "--dry-run"));
          if (rig.hasOtherCheckout()) {
            figures.load(name + ".beside", rig.otherBuild(data, input.getValue(), table));
          }
        }
      };
    }
  },

  /** Ten times the rows, and a small load into the table that they fill. */
  SCALE {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset base = ordered(rows);
      Dataset tenfold = ordered(10 * rows);
      Dataset small = new Dataset(Dataset.Shape.ORDERED, rows / 30, tenfold.rows);
      File baseInput = rig.write(base, Dataset.Keys.NONE);
      File tenfoldInput = rig.write(tenfold, Dataset.Keys.NONE);
      File smallInput = rig.write(small, Dataset.Keys.NONE);
      return figures -> {
        String full = rig.table();
        figures.load("base", rig.saltload(base, baseInput, rig.table()));
        figures.load("tenfold", rig.saltload(tenfold, tenfoldInput, full));
        figures.load("smallIntoEmpty", rig.saltload(small, smallInput, rig.table()));
        figures.load("smallIntoFull", rig.saltload(small, smallInput, full));
      };
    }
  },

  /**
   * Builds under key templates beside the built-in key, and a thousandth as many rows into a table
   * of hashed keys.
   */
  KEYS {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = ordered(rows);
      Dataset small = new Dataset(Dataset.Shape.ORDERED, rows / 1000, rows);
      File input = rig.write(data, Dataset.Keys.NONE);
      File smallInput = rig.write(small, Dataset.Keys.NONE);
      String full = rig.table(HASHED);
      rig.saltload(data, input, full, "--verify", "files");
      return figures -> {
        figures.load("builtIn", rig.saltload(data, input, rig.table(), "--dry-run"));
        figures.load("salted", rig.saltload(data, input, rig.table(SALTED), "--dry-run"));
        figures.load("hashed", rig.saltload(data, input, rig.table(HASHED), "--dry-run"));
        figures.load("smallIntoEmpty", rig.saltload(small, smallInput, rig.table(HASHED)));
        JsonObject load = rig.saltload(small, smallInput, full, "--force");
        figures.load("smallIntoFull", load);
        figures.seconds("smallIntoFull.save", load, "save");
      };
    }
  },

  /**
   * Whole loads with and without saving for an undo: into a new range of time, and over every row
   * of one.
   */
  UNDO {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = ordered(rows);
      File input = rig.write(data, Dataset.Keys.NONE);
      // Otherwise the first of the four would pay for warming the server up.
      String warm = rig.table();
      rig.saltload(data, input, warm);
      rig.saltload(data, input, warm, "--force");
      return figures -> {
        for (boolean saves : List.of(true, false)) {
          String table = rig.table();
          String[] options =
              saves ? new String[] {"--force"} : new String[] {"--force", "--no-undo"};
          for (String range : List.of("empty", "overwrite")) {
            JsonObject load = rig.saltload(data, input, table, options);
            figures.seconds(range + (saves ? "Whole" : "NoUndoWhole"), load, "whole");
            if (saves) {
              figures.seconds(range + "Save", load, "save");
            }
          }
        }
      };
    }
  },

  /**
   * Runs under --only-new: of many files and then of nothing new, of one large file that then
   * grows, and of an export that repeats half of it after a delete.
   */
  FEED {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      File landing = rig.write(new Dataset(Dataset.Shape.LANDING, rows, 0), Dataset.Keys.NONE);
      return figures -> {
        String table = rig.table();
        figures.seconds("manyFiles", rig.feed(landing, table, rows), "whole");
        figures.seconds("nothingNew", rig.feed(landing, table, 0), "whole");
        table = rig.table();
        File growing = rig.write(ordered(rows), Dataset.Keys.NONE);
        figures.seconds("largeFile", rig.feed(growing, table, rows), "whole");
        ordered(rows + GROWTH).write(growing, Dataset.Keys.NONE);
        figures.seconds("grownFile", rig.feed(growing, table, GROWTH), "whole");
        Dataset export = new Dataset(Dataset.Shape.ORDERED, rows, rows / 2 + GROWTH);
        String gone = export.sensor(0);
        rig.delete(table, gone);
        long known =
            IntStream.range(0, rows - rows / 2)
                .filter(row -> export.sensor(row).equals(gone))
                .count();
        figures.seconds(
            "rollingExport",
            rig.feed(rig.write(export, Dataset.Keys.NONE), table, rows - (int) known),
            "whole");
      };
    }
  },

  /** A table of 1,000 regions, which the load cuts at sampled times. */
  REGIONS {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = ordered(rows);
      File input = rig.write(data, Dataset.Keys.NONE);
      return figures ->
          figures.load(
              "thousandRegions",
              rig.saltload(
                  data,
                  input,
                  "regions" + System.nanoTime(),
                  "--regions",
                  "1000",
                  "--id",
                  "sensor"));
    }
  },

  /** Build time, size on disk, and verification as the time of a full uncached scan. */
  CODECS {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = ordered(rows);
      File input = rig.write(data, Dataset.Keys.NONE);
      return figures -> {
        for (String choice :
            List.of(
                "none+none", "none+fast_diff", "snappy+none", "snappy+fast_diff", "gz+fast_diff")) {
          String[] settings = choice.split("\\+", 2);
          String table =
              rig.table(
                  TableOptions.DEFAULT_REGIONS,
                  KeyFormat.TIME_FIRST,
                  CellFormat.COLUMNS,
                  Map.of("compression", settings[0], "block-encoding", settings[1]));
          JsonObject load = rig.saltload(data, input, table);
          figures.seconds(choice + ".build", load, "build");
          figures.seconds(choice + ".scan", load, "verify");
          figures.megabytes.put(choice, rig.drop(table));
        }
        String packed = rig.table(CellFormat.PACKED);
        JsonObject load = rig.saltload(data, input, packed);
        figures.seconds("packed.build", load, "build");
        figures.seconds("packed.scan", load, "verify");
        figures.megabytes.put("packed", rig.drop(packed));
        figures.seconds(
            "hbaseWriter.build",
            rig.saltload(data, input, rig.table(), "--dry-run", "--writer", "hbase"),
            "build");
      };
    }
  },

  /** Whole loads, beside Phoenix's with each of its two ways of storing a row. */
  PHOENIX {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      PhoenixTrial.requirePresent();
      Dataset data = ordered(rows);
      File own = rig.write(data, Dataset.Keys.NONE);
      File bare = rig.write(data, Dataset.Keys.BARE);
      return figures -> {
        for (boolean oneCell : List.of(false, true)) {
          String theirs = "P" + System.nanoTime();
          String ours = rig.table(oneCell ? CellFormat.PACKED : CellFormat.COLUMNS);
          String peer = oneCell ? "phoenixSingleCell" : "phoenix";
          String name = oneCell ? "packed" : "saltload";
          figures.seconds(
              peer + "Whole",
              rig.trial(
                  oneCell ? Trial.Kind.PHOENIX_SINGLE_CELL : Trial.Kind.PHOENIX,
                  data,
                  theirs,
                  bare),
              "whole");
          figures.seconds(name + "Whole", rig.saltload(data, own, ours), "whole");
          figures.megabytes.put(peer, rig.bytesOnDisk(theirs) / 1_000_000);
          figures.megabytes.put(name, rig.bytesOnDisk(ours) / 1_000_000);
        }
      };
    }
  },

  /** A DataFrame of two Parquet files, beside a Spark job that sorts cells. */
  SPARK {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = new Dataset(Dataset.Shape.PARQUET, rows, 0);
      List<File> halves =
          List.of(
              rig.write(new Dataset(data.shape, rows / 2, 0), Dataset.Keys.NONE),
              rig.write(new Dataset(data.shape, rows - rows / 2, rows / 2), Dataset.Keys.NONE));
      return figures -> {
        String table = rig.table();
        figures.load("plain", rig.spark("plain", data, halves, table));
        figures.load("saltload", rig.spark("build", data, halves, table));
        figures.seconds("saltload.verified", rig.spark("whole", data, halves, table), "whole");
        rig.drop(table);
      };
    }
  },

  /**
   * An ordered scan and pages beside a plain scan; and queries and a small load in each key order.
   */
  READ {
    @Override
    Round prepare(Rig rig, int rows) throws IOException {
      Dataset data = new Dataset(Dataset.Shape.FLEET, rows, 0);
      File input = rig.write(data, Dataset.Keys.NONE);
      String timeFirst = rig.table();
      String idFirst = rig.table(KeyFormat.ID_FIRST);
      String plain = rig.table();
      rig.saltload(data, input, timeFirst, "--verify", "files");
      rig.saltload(data, input, idFirst, "--verify", "files");
      rig.trial(Trial.Kind.IMPORTTSV_WHOLE, data, plain, rig.write(data, Dataset.Keys.PLAIN));
      Dataset small = new Dataset(Dataset.Shape.FLEET, rows / 100, rows);
      File smallInput = rig.write(small, Dataset.Keys.NONE);
      // From the second round on, HBase would rewrite the large tables on the proof's cores.
      rig.stopCompactions();
      return figures -> {
        figures.all("", rig.trial(Trial.Kind.READ, data, timeFirst, plain));
        for (KeyFormat keys : List.of(KeyFormat.TIME_FIRST, KeyFormat.ID_FIRST)) {
          String name = keys.groupsIds() ? "idFirst." : "timeFirst.";
          String large = keys.groupsIds() ? idFirst : timeFirst;
          figures.all(name, rig.trial(Trial.Kind.QUERY, data, large, ""));
          figures.seconds(
              name + "proofInEmpty", rig.saltload(small, smallInput, rig.table(keys)), "verify");
          JsonObject load = rig.saltload(small, smallInput, large);
          figures.seconds(name + "proofInLarge", load, "verify");
          // The next round's queries expect the table as it was.
          rig.undo(large, load.get("loadId").getAsString());
        }
      };
    }
  };

  private static final int GROWTH = 100;
  private static final String SALTED = "{sensor|hashcode|abs|mod 20|pad 2}:{sensor}:{@time|invert}";
  private static final String HASHED = "{@rest|md5|first 8}{sensor}:{@time}";

  private static final Set<Dataset.Shape> BESIDE_ANOTHER =
      Set.of(Dataset.Shape.CSV, Dataset.Shape.SHUFFLED, Dataset.Shape.WIDE, Dataset.Shape.PARQUET);

  interface Round {
    void measure(Figures figures) throws IOException;
  }

  abstract Round prepare(Rig rig, int rows) throws IOException;

  private static Dataset ordered(int rows) {
    return new Dataset(Dataset.Shape.ORDERED, rows, 0);
  }
}
