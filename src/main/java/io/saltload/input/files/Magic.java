package io.saltload.input.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Optional;

/** What a file is, by its first bytes. */
public enum Magic {
  PARQUET("PAR1", "Parquet; leave out --format, and any compression around it"),
  ORC("ORC", "ORC; leave out --format, and any compression around it"),
  AVRO("Obj\001", "Avro; leave out --format, and any compression around it"),
  ENCRYPTED_PARQUET("PARE", "encrypted Parquet; write it again without encryption"),
  GZIP("\037\213", "compressed with gzip; end its name in .gz"),
  BZIP2("BZh", "compressed with bzip2; end its name in .bz2"),
  ZSTD("(\265/\375", "compressed with zstd; end its name in .zst"),
  XZ("\3757zXZ", "compressed with xz; end its name in .xz"),
  LZ4_FRAMES("\004\"M\030", "compressed with lz4; end its name in .lz4"),
  SNAPPY_FRAMES("\377\006\000\000sNaPpY", "compressed with snappy; end its name in .snappy"),
  ZIP(
      "PK\003\004",
      "a spreadsheet or a zip archive; export a spreadsheet as CSV, or end an archive's name in"
          + " .zip"),
  OLD_OFFICE("\320\317\021\340", "an old Office document; export it as CSV"),
  SEQUENCE_FILE("SEQ\006", "a Hadoop sequence file; write it as Parquet or text"),
  SQLITE("SQLite format 3", "a SQLite database; export a table as CSV");

  public static final int LENGTH = 64;

  /** What the file is, and what to do with it if it was taken for text. */
  public final String advice;

  private final String start;

  Magic(String start, String advice) {
    this.start = start;
    this.advice = advice;
  }

  /** A header may start with the same letters, but no header goes on in control characters. */
  public static Optional<Magic> of(byte[] first) {
    String text = new String(first, ISO_8859_1);
    boolean binary = text.chars().anyMatch(c -> c < ' ' && "\t\r\n\001".indexOf(c) < 0);
    return Arrays.stream(values())
        .filter(magic -> binary && text.startsWith(magic.start))
        .findFirst();
  }
}
