/** Saltload. Applications use {@code io.saltload.key} and {@code io.saltload.table}. */
@NullMarked
package io.saltload;

import org.jspecify.annotations.NullMarked;
