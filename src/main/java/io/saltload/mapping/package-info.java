/** A record to a row: its window, key and cells. */
@NullMarked
package io.saltload.mapping;

import org.jspecify.annotations.NullMarked;
