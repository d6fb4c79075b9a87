/** Internal. The benchmark behind {@code run.sh bench}. Not in the job jar. */
@NullMarked
package io.saltload.bench;

import org.jspecify.annotations.NullMarked;
