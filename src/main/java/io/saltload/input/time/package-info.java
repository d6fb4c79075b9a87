/** Reads times in each way of writing them, and infers which way an input uses. */
@NullMarked
package io.saltload.input.time;

import org.jspecify.annotations.NullMarked;
