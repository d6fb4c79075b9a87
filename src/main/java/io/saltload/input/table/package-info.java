/** Reads a table's rows as the records of a load. */
@NullMarked
package io.saltload.input.table;

import org.jspecify.annotations.NullMarked;
