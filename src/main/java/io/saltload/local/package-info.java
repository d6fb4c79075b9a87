/** Runs the embedded HBase behind {@code run.sh}. Not in the job jar. */
@NullMarked
package io.saltload.local;

import org.jspecify.annotations.NullMarked;
