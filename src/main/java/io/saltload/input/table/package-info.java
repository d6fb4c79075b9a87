/** A table as the input of a load. */
@NullMarked
package io.saltload.input.table;

import org.jspecify.annotations.NullMarked;
