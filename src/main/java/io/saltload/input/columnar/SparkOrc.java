package io.saltload.input.columnar;

import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.RecordReaderImpl;
import org.jspecify.annotations.Nullable;

/**
 * Spark writes its instants as ORC's plain timestamps, which read as the writer's clock showed
 * them. They are stored as the time since 2015 began in the writer's zone, so read as instants they
 * are all off by that day's offset, in a repeated hour too.
 */
final class SparkOrc {
  private static final LocalDateTime ORIGIN = LocalDate.of(2015, 1, 1).atStartOfDay();

  private SparkOrc() {}

  /** Returns that offset if Spark wrote the file in another zone than UTC, and else null. */
  static @Nullable Duration offsetOfWriter(Reader file) throws IOException {
    if (!file.hasMetadataValue("org.apache.spark.version") || file.getStripes().isEmpty()) {
      return null;
    }
    try (RecordReader rows = file.rows(file.options().range(0, 0))) {
      String name =
          ((RecordReaderImpl) rows).readStripeFooter(file.getStripes().get(0)).getWriterTimezone();
      ZoneId zone = TimeZone.getTimeZone(name).toZoneId().normalized();
      return zone.equals(ZoneOffset.UTC)
          ? null
          : Duration.ofSeconds(zone.getRules().getOffset(ORIGIN).getTotalSeconds());
    }
  }

  /** Closes a file, and opens it again with each plain timestamp declared an instant. */
  static Reader withInstants(Reader plain, Path path, OrcFile.ReaderOptions options)
      throws IOException {
    try (plain) {
      OrcProto.FileTail.Builder tail = plain.getFileTail().toBuilder();
      for (OrcProto.Type.Builder type : tail.getFooterBuilder().getTypesBuilderList()) {
        if (type.getKind() == OrcProto.Type.Kind.TIMESTAMP) {
          type.setKind(OrcProto.Type.Kind.TIMESTAMP_INSTANT);
        }
      }
      return OrcFile.createReader(
          path, options.orcTail(new OrcTail(tail.build(), plain.getSerializedFileFooter())));
    }
  }
}
