/** The jobs that delete. */
@NullMarked
package io.saltload.retract;

import org.jspecify.annotations.NullMarked;
