/** Reads a table out: to files, or as counts. */
@NullMarked
package io.saltload.export;

import org.jspecify.annotations.NullMarked;
