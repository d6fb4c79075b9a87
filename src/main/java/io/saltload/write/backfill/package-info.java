/** A range of time as one load for each window. */
@NullMarked
package io.saltload.write.backfill;

import org.jspecify.annotations.NullMarked;
