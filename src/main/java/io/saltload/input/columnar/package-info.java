/** Reads Parquet, ORC and Avro as records, through Apache's readers. */
@NullMarked
package io.saltload.input.columnar;

import org.jspecify.annotations.NullMarked;
