package io.saltload.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.client.DecodedRow;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An object for each row. A missing cell is a missing field. */
final class JsonLinesFile implements RowFile {
  private final Writer out;
  private final ExportRecords records;

  JsonLinesFile(OutputStream out, ExportRecords records) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    this.records = records;
  }

  @Override
  public void add(DecodedRow row) throws IOException {
    StringJoiner line = new StringJoiner(",", "{", "}\n");
    records
        .of(row)
        .forEach((name, value) -> line.add(new JsonPrimitive(name) + ":" + literal(name, value)));
    out.write(line.toString());
  }

  /** JSON has no number for NaN or infinity. */
  private String literal(String name, byte @Nullable [] value) {
    if (value == null) {
      return "null";
    }
    Object typed = records.typed(name, value).orElse(null);
    boolean bare = typed != null;
    if (typed instanceof Double || typed instanceof Float) {
      bare = Double.isFinite(((Number) typed).doubleValue());
    }
    return bare ? new String(value, UTF_8) : JsonBytes.of(value).toString();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
