/** The row key {@code SS-TTTTTTTTTTTTT-ID}: its salt, time and id. Part of the public library. */
@NullMarked
package io.saltload.internal.key;

import org.jspecify.annotations.NullMarked;
