/** Parquet, ORC and Avro, through Apache's readers. */
@NullMarked
package io.saltload.source.columnar;

import org.jspecify.annotations.NullMarked;
