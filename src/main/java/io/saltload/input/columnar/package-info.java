/** Parquet, ORC and Avro, through Apache's readers. */
@NullMarked
package io.saltload.input.columnar;

import org.jspecify.annotations.NullMarked;
