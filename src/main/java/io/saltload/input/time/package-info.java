/** The ways of writing a time. */
@NullMarked
package io.saltload.input.time;

import org.jspecify.annotations.NullMarked;
