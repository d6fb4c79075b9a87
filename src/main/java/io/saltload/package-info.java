/** Saltload. Applications use {@code io.saltload.table} and {@code io.saltload.mapreduce}. */
@NullMarked
package io.saltload;

import org.jspecify.annotations.NullMarked;
