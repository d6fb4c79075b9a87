/**
 * Loads files into salted HBase tables, and proves that they arrived. Applications use {@code
 * io.saltload.table} and {@code io.saltload.mapreduce}.
 */
@NullMarked
package io.saltload;

import org.jspecify.annotations.NullMarked;
