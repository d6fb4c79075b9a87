/** Turns records into rows, and rows into HFiles. */
@NullMarked
package io.saltload.build;

import org.jspecify.annotations.NullMarked;
