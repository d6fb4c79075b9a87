package io.saltload.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.jspecify.annotations.Nullable;

/**
 * One table with its ledger, inputs and work folder, as an earlier commit left them, and what that
 * commit said about them.
 *
 * <p>Load ids and ledger records hold URIs and the table's id. So a fixture always has the same
 * namespace, and the same folder on {@link Mini#FIXTURES}.
 */
public final class Fixture {
  public static final String FIRST = "79859ab";
  public static final String SECOND = "5f242c0";
  static final int BUCKETS = 4;

  private static final Path STORE = Paths.get("src/it/resources/stored");
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
  private static final Set<String> WITH_WORK_FOLDER =
      Set.of("load", "backfill", "delete", "undo", "clean", "verify");

  /** A command that the earlier commit ran. */
  public static final class Command {
    public String line;
    public boolean finished;

    /** The id in its result, if it came so far. */
    public @Nullable String loadId;

    /** The rows before it, each as {@code scan} printed it. */
    List<String> rowsBefore;
  }

  String commit;
  String name;
  boolean hasLayout = true;
  public final List<Command> commands = new ArrayList<>();

  /** What the commit's {@code status} printed. */
  JsonObject status;

  /** What its {@code scan} printed. */
  List<String> rows;

  /** The same, after it had gone on to finish the unfinished commands. */
  List<String> rowsWhenFinished;

  private final List<StoredTable> tables = new ArrayList<>();
  private List<StoredFile> files;

  /** Puts a fixture on the mini cluster, in place of what an earlier test has made of it. */
  public static Fixture restore(String commit, String name) throws IOException {
    Fixture fixture;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(fileOf(commit, name)))) {
      fixture = GSON.fromJson(new String(in.readAllBytes(), UTF_8), Fixture.class);
    }
    fixture.clear();
    for (StoredTable table : fixture.tables) {
      table.restore();
    }
    for (StoredFile file : fixture.files) {
      file.restore(fixture.folder());
    }
    return fixture;
  }

  private static Path fileOf(String commit, String name) {
    return STORE.resolve(commit).resolve(name + ".json.gz");
  }

  void clear() throws IOException {
    Admin admin = Mini.HBASE.getAdmin();
    if (!Arrays.asList(admin.listNamespaces()).contains(namespace())) {
      admin.createNamespace(NamespaceDescriptor.create(namespace()).build());
    }
    for (TableName table : admin.listTableNamesByNamespace(namespace())) {
      Mini.HBASE.deleteTable(table);
    }
    FileUtils.deleteDirectory(folder().toFile());
  }

  void capture() throws IOException {
    for (TableName table : Mini.HBASE.getAdmin().listTableNamesByNamespace(namespace())) {
      tables.add(StoredTable.read(table));
    }
    files = StoredFile.readAll(folder());
  }

  void store() throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(FileUtils.openOutputStream(fileOf(commit, name).toFile()))) {
      out.write((GSON.toJson(this) + "\n").getBytes(UTF_8));
    }
  }

  public String namespace() {
    return (commit + "_" + name).replace('-', '_');
  }

  public String table() {
    return namespace() + ":t";
  }

  /** Returns where the fixture's files lie on this disk: {@code in} and {@code work}. */
  public Path folder() {
    return Mini.fixturesFolder().resolve(namespace());
  }

  public File inputs() {
    return folder().resolve("in").toFile();
  }

  /** Returns the same folder as commands name it, with a slash at its end. */
  public String inputsUri() {
    return Mini.FIXTURES + "/" + namespace() + "/in/";
  }

  /**
   * Adds the table and the work folder to a command line, in which {@code @} is the inputs' folder.
   */
  public List<String> words(String line, Object... values) {
    List<String> words = Run.words(line.replace("@", inputsUri()), values);
    words.addAll(List.of("--table", table(), "--json"));
    if (WITH_WORK_FOLDER.contains(words.get(0))) {
      words.addAll(List.of("--work-dir", Mini.FIXTURES + "/" + namespace() + "/work"));
    }
    if (!hasLayout && !words.get(0).equals("status")) {
      words.addAll(Run.words("--buckets %", BUCKETS));
    }
    return words;
  }

  /** Runs today's command line on the fixture. */
  public Run run(String line, Object... values) {
    return Run.inProcess(Mini.conf(), null, words(line, values));
  }

  List<String> scan() {
    return rowsOf(run("scan"));
  }

  static List<String> rowsOf(Run scan) {
    return scan.ok().lines().stream()
        .filter(line -> line.has("key"))
        .map(
            row ->
                row.get("key").getAsString()
                    + " "
                    + row.get("time").getAsString()
                    + " "
                    + row.get("cells"))
        .collect(toList());
  }
}
