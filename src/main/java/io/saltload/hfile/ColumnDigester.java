package io.saltload.hfile;

import io.saltload.mapping.ColumnEncoder;
import io.saltload.mapping.RowBytes;
import io.saltload.proof.Digests;
import io.saltload.source.TextColumn;

/**
 * Hashes an encoder's latest row from the columns that it was made of. The reducers hash the row
 * itself, so a build would stop if the two differed.
 */
final class ColumnDigester {
  final ColumnEncoder encoder;
  private final long[] columnHashes;

  ColumnDigester(ColumnEncoder encoder) {
    this.encoder = encoder;
    columnHashes = encoder.stored.stream().mapToLong(Digests::column).toArray();
  }

  long digest(byte[] row) {
    long keyHash = Digests.of(row, RowBytes.KEY_OFFSET, RowBytes.keyLength(row));
    long digest = 0;
    for (int i = 0; i < columnHashes.length; i++) {
      TextColumn value = encoder.values[i];
      int length = value.length();
      if (length > 0 || encoder.storesEmpty(value)) {
        long hash =
            value.shortText() > 0
                ? Digests.ofShort(value.shortText(), length)
                : Digests.of(value.bytes(), value.start(), length);
        digest += Digests.cell(keyHash, columnHashes[i], hash);
      }
    }
    return digest;
  }
}
