/** Turns a record into a row: its window, key and cells. */
@NullMarked
package io.saltload.build.rows;

import org.jspecify.annotations.NullMarked;
