/** Internal. What the MapReduce jobs share: running them, and passing values to and from tasks. */
@NullMarked
package io.saltload.job;

import org.jspecify.annotations.NullMarked;
