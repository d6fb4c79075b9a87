package io.saltload.proof.receipt;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonParseException;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.ledger.Savings;
import io.saltload.ledger.WriteRecord;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The {@link SavedRows} of one write, and their index. The ledger has the index's checksum. */
public final class SavedCells {
  private static final int FORMAT = 1;
  private static final String INDEX = "index.json";

  /** The names of the files in such a folder. */
  public static final String FILES = "\\d+|index\\.json";

  public final RowFiles rows;

  /** The table's types when the cells were saved. */
  public final ColumnTypes types;

  private final String idColumns;

  /** The names of these fields are the format. */
  private static final class Index {
    int format = FORMAT;
    List<String> splits = List.of();
    Set<Integer> filled = Set.of();
    String idColumns = "";
    String types = "";
  }

  private SavedCells(long timestamp, Path folder, Index index, @Nullable Long cells) {
    rows =
        new RowFiles(
            timestamp, folder, SplitPlan.parse(index.splits), index.filled, cells, true, true);
    types = ColumnTypes.parse(index.types);
    idColumns = index.idColumns;
  }

  /** Writes the index of a folder, and returns its checksum. */
  public static long writeIndex(
      Configuration conf, Path folder, SplitPlan parts, Set<Integer> filled, TableLayout layout)
      throws IOException {
    Index index = new Index();
    index.splits = parts.printed();
    index.filled = filled;
    index.idColumns = idColumnsOf(layout);
    index.types = layout.cells().types().toString();
    byte[] bytes = Bytes.toBytes(Json.write(index));
    try (OutputStream out = folder.getFileSystem(conf).create(new Path(folder, INDEX))) {
      out.write(bytes);
    }
    return checksumOf(bytes);
  }

  /** Returns the cells that a write saved, unless it displaced none. */
  public static Optional<SavedCells> of(Configuration conf, WriteRecord write) throws IOException {
    if (write.savedFolder().isEmpty()) {
      return Optional.empty();
    }
    Savings savings = requireNonNull(write.savings);
    Path folder = write.savedFolder().orElseThrow();
    FileSystem fs = folder.getFileSystem(conf);
    Path file = new Path(folder, INDEX);
    try (InputStream in = fs.open(file)) {
      byte[] bytes = in.readAllBytes();
      if (savings.indexChecksum != null && savings.indexChecksum != checksumOf(bytes)) {
        throw DamageException.damaged(file);
      }
      Index index = Json.read(Bytes.toString(bytes), Index.class);
      if (index == null
          || index.format != FORMAT
          || Stream.of(fs.listStatus(folder, part -> part.getName().matches("\\d{1,9}")))
              .anyMatch(
                  part -> !index.filled.contains(Integer.valueOf(part.getPath().getName())))) {
        throw DamageException.damaged(file);
      }
      return Optional.of(new SavedCells(write.timestamp, folder, index, savings.cells));
    } catch (FileNotFoundException e) {
      throw DamageException.gone(file);
    } catch (ChecksumException | JsonParseException e) {
      throw DamageException.damaged(file);
    }
  }

  /** Returns whether the table still has the id columns that the cells' keys were made of. */
  public boolean fit(TableLayout layout) {
    return idColumns.equals(idColumnsOf(layout));
  }

  private static long checksumOf(byte[] index) {
    CRC32C crc = new CRC32C();
    crc.update(index);
    return crc.getValue();
  }

  private static String idColumnsOf(TableLayout layout) {
    return layout.isStored() && layout.keys().template().isEmpty()
        ? String.join(",", layout.keys().idColumns()).toLowerCase(Locale.ROOT)
        : "";
  }
}
